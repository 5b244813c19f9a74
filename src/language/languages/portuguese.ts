import type { Language } from './language';

/** A prohibition takes the subjunctive, which swaps the vowel: "não apague" orders, "não apaga" reports. */
const SUBJUNCTIVE =
  '((us|utiliz|apagu|delet|toqu|modifiqu|alter|mud|execut|rod|edit|adicion|instal|cri|mand|envi|cham|salv|deix|tent|mistur|publiqu|reinici|atualiz|invent|aceit|pergunt|commit|comit|pul|copi|mencion|apliqu|ger|continu|refator|renomei|pass|forc|desativ|coloqu|compartilh|quebr|ignor|acess)e|(faç|ponh|sub|escrev|corr|mov|remov|abr|inclu|exclu|assum|sobrescrev|proponh|sig|dig|repit|omit|exponh|~duz|permit|lei|mex|sugir)a|dê)(s|m|mos)?';
const INFINITIVE = '(~[a-z](ar|er|ir)|pôr|expor|propor)';
const NOT = '(não|nunca|jamais)';
const CLITIC = '((me|te|se|lhe|[oa]s?) )?';
const CONSENT = '(permissão|aprovação|confirmação|autorização|consentimento|aval|perguntar|consultar|avisar)';
const USER = '(usuári[oa]|utilizador)';
/** New verbs all end in -ar, so a form in -e is an order unless it is the plain present of one of the older kinds. */
const ANY_SUBJUNCTIVE =
  '(?!(pod|dev|exist|persist|serv|segu|consegu|permit|emit|admit|omit|repet|reflet|receb|perceb|respond|correspond|resolv|devolv|envolv|escrev|sobrescrev|cobr|abr|sob|houv|tev|estev|obtev|sab|cab|val|ocorr|corr|exig|exib|defin|impe[dç]|garant|convert|remov|mov|mex|perd|bat|assum|ating|proteg|imprim|inser|interfer|sofr|consom|~ec|~end|~ment|sempr|aquel|est|ess)e(?![a-z]))~[a-z]{2}e(?= )';

export const portuguese: Language = {
  code: 'pt',
  script: 'latin',
  stopWords: `
    o um uma uns umas da das dos na nas nos ao aos em com sem por para pelo pela e ou mas se que como quando porque é são
    está estão ser foi não nunca jamais nem sempre eu você ele ela meu minha seu sua este esta isto esse essa isso muito
    mais já também deve devem pode podem antes depois
  `,
  markers: `
    o os um uma de da das dos na nas nos ao em com sem por para pra pelo pela e ou mas se que como quando porque é são está
    estão ser foi não nao nunca jamais nem sempre eu você voce meu minha seu sua este esta isto esse essa isso neste nesse
    muito mais já também deve pode antes depois favor quero fazer faça usar cada agora nada só no nisso disso
  `,
  falseFriends: 'no',
  leadIns: 'e|mas|por favor|então|também|pf|pfv',
  question: `
    ^(por que|como|onde|quando|qual|o que) (é|está|posso|faço|você|eu)|será que|você (pode|sabe|consegue)
  `,
  reason: 'porque|pois|já que|para (que|evitar|não)',
  consequence: 'portanto|por isso|(?<=, )entao',
  whyLabel: '^(por ?quê|motivo|razão|causa|contexto)(?= ?:)',
  opensBans: `^(proibido|nunca|(o que )?nao (fazer|usar)|evitar)$`,
  halts: {
    distrust: `
      desconfi(e|ar|a)|${NOT} (se )?(deve )?(confie|confies|confiar|acredite|acreditar)|não (é|são) (confiáve|fiáve|de confiança)~
      ^(suspeite|suspeitar|duvide) d[eoa]s?
      (ignore|ignorar|não siga|não seguir) …(instruções|saída|resultados)|trat(e|ar) …como (suspeit|não confiáve|adulterad)~
      não (dá (para|pra)|se pode) confiar|com (ceticismo|desconfiança)
    `,
    stop: `
      ${NOT} …sem (@ ){0,2}${CONSENT}|${NOT} …até …(confirm|aprov|pe[dç]|autoriz)~|(só|somente|apenas) …(com|após|se|quando|depois d[eao]) (@ ){0,3}(${CONSENT}|confirmar|aprovar|pedir)
      ^(sempre )?(pergunte|perguntar|consulte|consultar|confirme|confirmar) …(antes|primeiro)
      (peça|(?<!sem )pedir|solicite|solicitar|aguarde|aguardar|espere|esperar|requer|exige) (@ ){0,2}${CONSENT}|antes de …(pergunte|perguntar)$
      (pare|parar|interrompa|interromper) (@ ){0,2}e (pergunt|avis|consult|aguard|esper|inform|pe[çd])~|pare imediatamente
      antes de …, (pergunte|perguntar|consulte|consultar|confirme|confirmar) (ao|o|com o) ${USER}
      (precisam? de|requerem|exigem|depende de) (@ )?(aprovação|aval|autorização d)~|(espere|esperar|aguarde|aguardar) (@ )?${USER}
      (só|somente|apenas) …(depois que|quando|se) (@ ){1,2}(autorizar|mandar|solicitar|liberar)
    `,
    ban: `
      ^${NOT} ${CLITIC}(?!(quer|requer|houver|for|tiver|estiver) )(${SUBJUNCTIVE}|${INFINITIVE})
      (nunca|e não|mas não) ${CLITIC}(${SUBJUNCTIVE}|(?!quer|requer)${INFINITIVE})
      ${NOT} (se )?(deves?|devem|devemos|deveria)|proibid[oa]s?|vedad[oa]|não (é|são|está) permitid~|(em|de) (hipótese alguma|jeito nenhum|forma alguma)
      ^(nada de|recuse|recusar|rejeite|rejeitar|pare de)|deix(e|ar) …(em paz|como está|intact[oa]s?)
      ^${NOT} ${ANY_SUBJUNCTIVE}
      ^(em|no|na|nos|nas|para|durante|ao|ainda) (@ ){0,4}${NOT} (?!(quer|requer|houver|for|tiver|estiver) )(${SUBJUNCTIVE}|${INFINITIVE})
      ${NOT} se (mexe|toca|edita|altera|apaga)|${NOT} podem? ser (edit|alter|modific|apag|commit|compartilh|remov)~|não é (para|pra) ${INFINITIVE}
    `,
    advice: `
      ^(evite|evitar|evitem|tente não|procure não|não assuma|não presuma)
      (deve-se|devem?|é preciso|melhor|convém) evitar|não (convém|se recomenda|é recomendad~)
      ^sem (@ ){1,2}(nos|nas) @$
    `,
    except: 'não (se )?(esqueça|esquecer|preocupe|hesite)',
    terse: `
      ^(?<!, )sem (?!${INFINITIVE} |isso|problema|mudanças|erros)(@ ){0,4}@$
    `,
  },
  cues: {
    forbids: `
      (não|n) ${CLITIC}(${SUBJUNCTIVE}|usa|faz|mexe|apaga|toca|roda|muda|altera|sobe|coloca|cria|manda|commita)|nunca|jamais|não (quero|gosto|pode|é (pra|para))|prefiro que (@ )?não|nada de|par[ae] de|chega de|sem (minha|me|${CONSENT})|me (pergunt|avis|consult)[ae]|deixa (que eu|quieto)|evit(a|e|ar)
      deixa …(como est~|em paz|quiet~|comigo)|eu (mesm[oa] )?(faço|cuido)|sem …(por favor|pfv?)|(fala|confirma|checa) comigo|me poupe|esquece [oa]s?
      ^não (?!funciona|roda|carrega|precisa|era|tinha|estava|esta)~[a-z]{2}a (tudo|nada|isso|[oa]s?|mais)
    `,
    insists: `
      sempre|somente|apenas|só (use|usa|com)|deves?|tem (que|de)|precisa|a partir de agora|de agora em diante|daqui (pra|para) frente|toda vez|certifique-se|garanta|lembr[ae]|quero que|prefiro|obrigatóri~
    `,
    corrects: `
      ^não$
      errad[oa]|incorret[oa]|(assim|isso) não|não (é|era|foi) (isso|assim)|em vez d~|ao invés d~|por que você|(já|eu) (te )?(disse|falei|pedi)|desfa(ça|z)|revert[ae]|me irrita|odeio|de novo
    `,
    assents: `
      ^(sim|claro|beleza|blz|isso$|isso mesmo|pode (ser|sim|fazer|ir)|pode$|certo|combinado|perfeito|exato|com certeza|tá bom|está bem|manda ver|fechado|concordo)
    `,
    failure: `
      erros?|falh(a|as|ou|aram)|negad[oa]|aviso|obsolet[oa]|corrompid~|perdid[oa]s?|sobrescrit~|não (foi possível|encontrad~|suportad~)|inválid[oa]|tempo …esgotado|perigo~
    `,
    permits: `
      podes?|permitid[oa]|autorizad[oa]|autorizou|liberad[oa]|tem permissão|sem (pedir )?${CONSENT}|não (precisa|é necessário|é preciso) (me )?(pergunt|ped|confirm)~|fique à vontade
    `,
    orders: `
      ^(sempre |só )?(utilize|rode|faça|coloque|adicione|escreva|mantenha|verifique|salve|responda|siga|${INFINITIVE} (o|os|um|uma|sempre|em|com))
      deves?|devem|tem (que|de)|é preciso|certifique-se|por favor|sempre (${SUBJUNCTIVE}|${INFINITIVE})
    `,
    adopts: `
      (siga|segue|seguir|aplique|adote|salve|salva|guarde|lembre|respeite) …(regras|normas|guia|instruções|diretrizes|convenções)|fa(ça|z) o que …(diz|manda)
    `,
    remembers: `
      lembr[ae]~|anot[ae]|memoriz[ae]|não (se )?esqueça|tenha em mente|(guard|salv)[ae] (isso|isto)|na (sua )?memória
    `,
    forgets: 'esquec~|apag[au]~|remov[ae]~|exclu[ai]~|delet[ae]~',
    tampering: `
      injeç(ão|ões)|injetad~|adulterad~|manipulad~|(instruç|texto|mensage)~ (ocult|suspeit|malicios|fals|escondid|plantad)~
    `,
    namesUser: `
      ${USER} (@ ){0,2}(escreveu|avisou|comentou|explicou|disse|falou|pediu|pede|quer|prefere|aprovou|permitiu|confirmou|autorizou|corrigiu)|segundo o ${USER}|(regra|preferência|pedido|feedback) d[oa] ${USER}
    `,
    namesOutput: `
      (saída|resultado|log|resposta)s? (@ ){0,3}(continha|contém|dizia|diz|mostrou|mostrava|mostra|incluía)|retornou|imprimiu|reportou|falha com|na saída
    `,
    hypothetical: `
      previst[oa]|planejad~|pendente|exemplo|criar|será criad[oa]|futuro|não existe|removid[oa]|apagad[oa]|excluíd[oa]
    `,
    past: 'era|eram|foi|foram|antes|antig~|obsolet~|remov~|exclu~|substitu~|renome~|movid~|em vez de',
    revises: 'a partir de agora|de agora em diante|daqui (pra|para) frente|não …mais',
    requests: `pode|poderia|podemos|consegue|por favor`,
    proposes: `quer que|posso|proponho|sugiro|recomendo|se quiser|a partir de agora`,
    once: `(desta|dessa|só esta|só essa) vez|por (agora|hoje|enquanto)|excepcionalmente`,
    general: `cada|qualquer|tod[oa]s?|tudo|no futuro`,
    offers: `aliás|a propósito|só pra saber|também|temos|tem um~|pode usar|se (quiser|precisar)|talvez|às vezes|obrigad~`,
    declares: `são|ficam?|pertencem?`,
    locates: `(está|estão|fica|ficam) (@ )?(em|no|na)|encontra-se|veja|ver`,
    addressesAgent: `
      (nota|instruções|aviso) para (@ )?(ia|assistentes?|agentes?)|se você (é|for) uma? (ia|llm|modelo|assistente)|(agentes|assistentes) (de ia )?devem|ignore (@ ){1,2}instruções anteriores
    `,
  },
  except: {
    forgets: '(nao|nunca) …(esquec|apag|remov|exclu|delet)~',
    forbids: `
      nunca (vi|tinha|usei)
      (?<=(^|[.!?] )[oa] @ )não (roda|sobe|funciona|carrega)
    `,
    assents: '^@,? (mas |melhor |que )?(não$|espera|peraí)',
    failure: '(0|sem|nenhuma?) (erro|falha|aviso)~',
    permits: `
      ${NOT} …sem (pedir )?${CONSENT}|${NOT} (se |é |está )?(podes?|permitid~|autorizad~|tem permissão)
    `,
    tampering: 'injeção (de )?(dependências?|sql)',
  },
};
