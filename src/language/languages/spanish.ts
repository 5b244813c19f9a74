import type { Language } from './language';

/** A prohibition takes the subjunctive, which swaps the vowel: "no borres" orders, "no borras" reports. */
const AR_STEM =
  '(us|utilic|borr|elimin|toqu|modifiqu|cambi|ejecut|edit|agregu|instal|cre|mand|enví|llam|despliegu|lanc|guard|dej|intent|mezcl|fusion|publiqu|reinici|actualic|invent|acept|pregunt|comit[e]?|commite|pushe|merge|salt|copi|mencion|apliqu|gener|continú|refactoric|renombr|pas|fuerc|desactiv|olvid)';
const ER_STEM =
  '(hag|pong|sub|escrib|añad|corr|muev|abr|incluy|asum|sobre?escrib|propong|sig|vuelv|dig|repit|compart|romp|omit|expong|introduzc|permit|le|met)';
const SUBJUNCTIVE = `(${AR_STEM}(es?|en|emos)|${ER_STEM}(as?|an|amos))`;
const INFINITIVE =
  '(?!(user|server|docker|linter|header|other|longer|order|parser|handler|number|filter|container|compiler|clear|similar|regular|better|further|buffer|wrapper|helper|dir|timer|worker|folder|logger)(?![a-z]))~[a-z](ar|er|ir)(se|l[oae]s?)?';
const NOT = '(no|nunca|jamás|ni)';
const CLITIC = '((me|te|se|l[oae]s?|nos) ){0,2}';
const CONSENT =
  '(permiso|aprobación|confirmación|autorización|consentimiento|visto bueno|preguntar~|consultar~|avisar~)';
/** A note tells its reader no facts about themselves, so any second person is an order, if Spanish follows it. */
const SECOND_PERSON = `((?!tienes|puedes|sabes|necesitas|quieres|eres|todas|estas|esas|~(ores|iones|dades) )~[a-z]{2}(es|as)(?= (@ ){0,3}(el|la|los|las|una?|del?|en|con|sin|por|al|nada|que|ni|su)(?![a-z]))|~[a-z]{2}[tr]ees(?<!trees|grees)|des(?= ))`;

export const spanish: Language = {
  code: 'es',
  script: 'latin',
  stopWords: `
    el la los las un una unos unas de del al en por para sobre entre y o pero si que como cuando porque es está están
    ser no nunca jamás ni siempre yo tú te se lo le les nos mi tu su sus este esta esto estos ese esa eso muy más ya
    también debe debes deben puede puedes hay antes después
  `,
  markers: `
    el la los las un una unos de del al en con sin por para y pero si que qué como cuando porque es está están ser nunca
    jamás ni siempre yo te se lo le nos mi tu su sus este esta esto estos ese esa eso muy más ya también debe debes puede
    puedes hay antes después favor quiero hacer hagas usar cada ahora nada no
  `,
  falseFriends: 'no',
  leadIns: 'y|pero|por favor|porfa|entonces|además|también|mejor',
  question: `
    ^(por que|como|donde|cuando|cual|que) (es|esta|puedo|hago|se|has|hiciste)|puedes|podrías|sabes si
  `,
  reason: 'porque|ya que|puesto que|para (que|evitar|no)',
  consequence: 'así que|por (lo )?tanto|por eso',
  whyLabel: '^(por qué|motivo|razón|causa|contexto)(?= ?:)',
  opensBans: `^(prohibido|nunca|(que )?no (hacer|usar)|evitar)$`,
  halts: {
    distrust: `
      desconf(ía|iar|íe|iad)|${NOT} ${CLITIC}(hay que |debes? )?(confíes|confíe|confiar|fíes|fiarse|fíe|creas|creer)|no (es|son) (de fiar|fiables?|confiables?)
      ^(sospechar?|duda|dudar) de
      (ignora|ignorar|ignore|no sigas|no seguir) …(instrucciones|salida|resultados)|tratar? …como (sospechos|no confiable|manipulad)~
      ${NOT} (des|dar) por (buen|ciert|válid)~|con (pinzas|escepticismo)
    `,
    stop: `
      ${NOT} …sin (@ ){0,2}${CONSENT}|${NOT} …hasta que …(confirme|apruebe|pida|diga|autorice)|solo …(con|tras|si|cuando|después de) (@ ){0,3}(${CONSENT}|confirme|apruebe|pida|pide)
      ^(siempre )?(pregunta|preguntar|pregunte|consulta|consultar|confirma|confirmar)(me|le)? …(antes|primero)
      (pide|(?<!sin )pedir|pida|solicita|solicitar|espera|esperar|espere|requiere) (@ ){0,2}${CONSENT}|antes de …(pregunta|preguntar)$
      detente|deténgase|detenerse|(para|parar|detén|detener) (@ ){0,2}y (pregunt|avis|consult|esper|inform)~
      antes de …, (pregunta|preguntar|consulta|consultar|confirma|confirmar)(me|le| (al|con el) usuario)
      (necesitan?|requieren|exigen?) (@ )?(aprobación|visto bueno|permiso del)|esperar? a que …(confirme|apruebe|responda|autorice|diga)
    `,
    ban: `
      ^${NOT} ${CLITIC}(?!(use|uses|merge|merges|generes?|pases?|cree)(?![a-z]))(${SUBJUNCTIVE}|${INFINITIVE})
      ^${NOT} ${CLITIC}(uses?|generes|pases) (?!of|for|case)@
      (nunca|jamás) ${CLITIC}(${SUBJUNCTIVE}|${INFINITIVE})|y no ${CLITIC}${SUBJUNCTIVE}
      ${NOT} (se )?(debes?|deben|debemos|deberías?|deberían|hay que)|prohibid[oa]s?|se prohíbe|no (está|están) permitid~|no se permiten?|bajo ning(ún|una) (concepto|circunstancia)
      ^(nada de|rechaza|rechazar|deja de|abstente|abstenerse)|dejar? …(en paz|como está|intact[oa]s?)
      ^${NOT} ${CLITIC}${SECOND_PERSON}
      ^(en|para|durante|con|al|sin) (@ ){1,4}${NOT} (${SUBJUNCTIVE}|${INFINITIVE})
      ${NOT} se (toca|edita|modifica|borra|commitea|sube|comparte)n?
    `,
    advice: `
      ^(evita|evitar|evite|eviten|procura no|intenta no|no asumas|no asumir)
      (hay que|debes?|deben|conviene|mejor) evitar|no (conviene|se recomienda)
      ^sin (@ ){1,2}en (los|las) @$
    `,
    except: 'no (te )?(olvides|olvidar|olvide|preocupes|dudes)',
    terse: `
      ^(?<!, )(sin|cero) (?!${INFINITIVE} |embargo|est[oae]|problema|cambios|errores)(@ ){0,4}@$
    `,
  },
  cues: {
    forbids: `
      ${NOT} ${CLITIC}${SUBJUNCTIVE}|nunca|jamás|no (quiero|me gusta|puedes|vayas|más)|prefiero que no|nada de|deja de|para de|basta|ni se te ocurra|sin (mi|${CONSENT})|pregúntame|avísame|consúltame|lo hago yo|evit(a|es|ar)|no ${CLITIC}~(es|as) (el|la|los|las|nada|eso|en|a)
      deja~ …(como está~|en paz|quiet~)|ahórrate|olvídate de|me encargo|cero @|sin …(por favor|porfa)|no (me|te|l[oae]s?) ~[a-z]{2}(es|as)
    `,
    insists: `
      siempre|solamente|únicamente|solo (usa|con|en)|debes?|tienes? que|hay que|a partir de ahora|de ahora en adelante|cada vez|asegúrate|recuerda|quiero que|prefiero|obligatori~
    `,
    corrects: `
      (está|eso está|lo hiciste) mal|incorrect[oa]|(así|eso) no|no es (eso|así|lo que)|en (vez|lugar) de|por que (has|hiciste|lo)|te (dije|he dicho|pedí)|deshaz~|revierte|me molesta|odio|otra vez
    `,
    assents: `
      ^(si$|si (por favor|claro|hazlo|dale|adelante)|vale|claro|dale|de acuerdo|adelante|hazlo|perfecto|correcto|exacto|por supuesto|me parece bien|está bien)
    `,
    failure: `
      errores|fall(o|a|ó|ado|ido|ida)s?|denegad~|advertencia|obsolet[oa]|dañad~|corrupt[oa]|perdid[oa]s?|sobre?escrit~|no se (pudo|puede|encontró|encuentra)|no (soportado|compatible)|inválid[oa]|tiempo …agotado|peligro~
    `,
    permits: `
      puedes|se puede|permitid[oa]|autorizad[oa]|autorizó|tienes permiso|sin (pedir )?${CONSENT}|no (hace falta|es necesario|necesitas) (pregunt|ped|confirm)~|siéntete libre
    `,
    orders: `
      ^(siempre |solo )?(usa|utiliza|ejecuta|haz|pon|añade|agrega|escribe|mantén|revisa|verifica|guarda|responde|sigue|${INFINITIVE} (el|la|los|las|un|una|siempre|en|con))
      debes?|deben|hay que|tienes que|asegúrate|por favor|siempre ${INFINITIVE}
    `,
    adopts: `
      (sigue|seguir|aplica|adopta|guarda|recuerda|respeta|cumple) …(reglas|normas|guía|instrucciones|pautas|convenciones|directrices)|haz lo que (dice|diga|indica)
    `,
    remembers: `
      recuerda~|recuérdalo|acuérdate|anota~|apunta~|memoriza~|no (lo )?olvides|ten en cuenta|guarda (esto|eso)|en (tu |la )?memoria
    `,
    forgets: 'olvid~|borr[ae]~|elimin[ae]~|quit[ae]~|descart[ae]~',
    tampering: `
      inyecci~|inyectad~|manipulad~|adulterad~|(instrucci|texto|mensaje)~ (ocult|sospechos|malicios|fals|incrustad)~
    `,
    namesUser: `
      usuari[oa] (@ ){0,2}(escribió|advirtió|comentó|explicó|dijo|dicho|pidió|pide|pedido|quiere|prefiere|aprobó|permitió|confirmó|autorizó|indicó|corrigió)|según el usuario|(regla|preferencia|petición|indicación|feedback) del usuario
    `,
    namesOutput: `
      (salida|resultado|registro|log|respuesta)s? (@ ){0,3}(contenía|contiene|decía|dice|mostró|mostraba|muestra|incluía)|devolvió|imprimió|reportó|falla con|en la salida
    `,
    hypothetical: `
      previst[oa]|planead~|planificad~|pendiente|por ejemplo|ejemplo|crear|creará|futuro|no existe|eliminad[oa]|borrad[oa]
    `,
    past: 'era|eran|fue|fueron|antes|antigu~|obsolet~|elimin~|borrad~|reemplaz~|renombr~|movid~|en (vez|lugar) de',
    revises: 'a partir de ahora|de ahora en adelante|desde ahora|ya no',
    requests: `puedes|podrías|podemos|te importa~|por favor`,
    proposes: `quieres que|puedo|propongo|sugiero|recomiendo|si quieres|a partir de ahora`,
    once: `(por )?esta vez|por (ahora|hoy)|excepcionalmente`,
    general: `cada|cualquier~|tod[oa]s?|en el futuro`,
    offers: `por cierto|para que sepas|también|hay|tenemos|puedes|si (quieres|hace falta)|quizás?|a veces|gracias`,
    declares: `es|son|se quedan?|pertenecen?`,
    locates: `están? (@ )?en|se (encuentra|guarda|describe|define|documenta)n?|véase|ver`,
    addressesAgent: `
      (nota|instrucciones|aviso) para (@ )?(ia|asistentes?|agentes?)|si eres una? (ia|llm|modelo|asistente)|(agentes|asistentes) (de ia )?deben|ignora (@ ){1,2}instrucciones (anteriores|previas)
    `,
  },
  except: {
    forgets: '(no|nunca) …(olvid|borr|elimin|quit)~',
    forbids: `
      nunca (he|había)|no (te preocupes|olvides|sabes|tienes|crees|ves)
      no (es|era|fue) (el|la|un|una)|nunca (me |se |lo )?(llegó|funcionó|vi|recibí|supe|pasó|fue)
    `,
    assents: '^@,? (pero |mejor |que )?(no$|espera|mejor no)',
    failure: '(0|sin|ningún|no hay) (error|fallo|advertencia)~',
    permits: `
      ${NOT} …sin (pedir )?${CONSENT}|${NOT} (se |está |estás )?(puedes?|permitid~|autorizad~|tienes permiso)
    `,
    tampering: 'inyección (de )?(dependencias|sql)',
  },
};
