import type { Language } from './language';

const NE = "(ne |n')";
const NOT = '(pas|jamais|plus|rien|aucune?)';
const CLITIC = "((me|te|se|le|la|les|lui|leur|y|en|vous) |[lmts]'){0,2}";
const INFINITIVE = '~[a-z](er|ir|re)';
const CONSENT =
  "(l'|d')?(accord|permission|autorisation|confirmation|validation|approbation|feu vert|aval|demander|demande explicite)";
const USER = "(l')?utilisat(eur|rice)";
/** These open a fact whose subject was left out: "ne fonctionne pas sous Windows". */
const STATIVE =
  '(est|a|sont|ont|fonctionne|marche|supporte|gère|existe|compile|semble|nécessite|change|passe|bloque|affecte|renvoie|retourne|concerne|~[a-z]t|~[a-z]d)';

export const french: Language = {
  code: 'fr',
  script: 'latin',
  stopWords: `
    le la les un une du de au aux et ou mais si que qui quand parce est sont être avoir ne pas jamais rien toujours je tu
    il elle nous vous ils me te se ce cet cette ces mon ton sa ses leur dans sur avec sans très aussi doit dois
    faut peut peux avant après c'est
  `,
  markers: `
    le la les un une des du de au aux et ou mais si que qui quand parce est sont être ne pas jamais rien toujours je tu il
    elle nous vous ils te se ce cet cette ces mon sa ses leur dans sur avec sans pour en très aussi doit dois faut peut
    peux avant après c' d' l' n' j' qu' s' à ça lors chaque faire merci stp
  `,
  leadIns: `et|mais|donc|surtout|alors|stp|svp|merci de|s'il (te|vous) plaît`,
  question: `
    ^(est-ce|qu'est-ce|pourquoi|peux-tu|pouvez-vous|sais-tu|y a-t-il|c'est quoi)
  `,
  reason: `
    parce qu(e|'~)|(?<=, )car|puisque|afin (de|que)|pour (eviter|ne pas)|sinon
  `,
  consequence: '(?<=, )donc|par conséquent',
  whyLabel: '^(pourquoi|raison|contexte|motif)(?= ?:)',
  opensBans: `^(interdits?|ne jamais|(a )?ne pas (faire|utiliser)|a eviter)$`,
  halts: {
    distrust: `
      (pas|jamais) (faire )?(@ment )?confiance|(se|te|vous) méfier|méfie-toi|méfiez-vous|(pas|jamais) (se fier|croire)|ne (te fie|vous fiez|crois|croyez) ${NOT}|(n'est|ne sont) pas fiables?
      (ignorer|ignorez|ignore les|ne pas suivre) …(instructions|consignes|sorties?|résultats)|(traiter|considérer|traite|considère) …comme (suspect|non fiable|compromis)~
      avec (des pincettes|méfiance|scepticisme)
    `,
    stop: `
      ${NOT} …sans (@ ){0,2}${CONSENT}|(seulement|uniquement) (après|avec|sur) (@ ){0,2}${CONSENT}
      ^(toujours )?(demander|demande|demandez)(-moi)? …(avant|d'abord|${CONSENT})
      (attendre|attends|attendez|obtenir|nécessite) (@ ){0,2}${CONSENT}|avant (de |d')…(demander|demande)$
      s'arrêter|arrête-toi|arrêtez-vous|(arrêter|arrête|arrêtez|stopper) (@ ){0,2}et (demand|préven|prévien|signal|attend)~
      avant …, (toujours )?(demander|demande|demandez|consulter)|(doit|doivent) être (validé|approuvé|autorisé)~ (par|avant)
      (attendre|attends|attendez) (que )?${USER}
      ^aucune? (?!…(n'|ne ))(@ ){1,3}sans @
    `,
    ban: `
      ne ${NOT} (jamais |rien )?${CLITIC}${INFINITIVE}(?<!pas être|pas avoir)
      ^${NE}${CLITIC}(?!${STATIVE} )[a-z]{2,20} ${NOT}(?! (sous|encore) )
      ^(jamais (de |d'|${CLITIC}${INFINITIVE})~|surtout pas|interdiction|défense de|pas touche|refuser|refusez|rejeter|arrête de|cesser de)
      (faut|dois|doit|doivent|devez|devrait|devrais) (surtout )?${NOT}|interdit(e|s|es)?|proscrit(e|s|es)?|à proscrire|en aucun cas|pas (autorisé|permis)~
      laisse[rz]? …(tel quel|telle quelle|tranquille|intacte?s?)
      (aucune?|rien|personne) …ne (doit|doivent|devra~)|hors de question|(s'abstenir|abstiens-toi|abstenez-vous) d~
      on ne (touche|modifie|pousse|commite?|supprime) ${NOT}
    `,
    advice: `
      ^(éviter|évite|évitez)|à éviter|déconseillé~|ne pas supposer
      (vaut mieux|faut|doit|dois) éviter
      ^pas (de |d')(?!besoin|problème|souci|erreur|changement)(@ ){1,3}(dans|sur|sans|pendant|avant) (?!ce)@
    `,
    terse: `^(pas (de |d')|aucune? )(?!besoin|problème|souci)@`,
    except: `
      n'(oublie|oubliez|hésite|hésitez) pas|ne pas (oublier|hésiter)|ne (t'inquiète|vous inquiétez) pas|pour ne ${NOT}|de ne pas avoir
    `,
  },
  cues: {
    forbids: `
      ${NE}${CLITIC}@ ${NOT}|jamais|pas (de |d')~|plus de|(touche|fais|utilise|mets|pousse|supprime|modifie|lance|change|veux|commit|push)~ (@ )?(pas|plus|rien)|arrête~|évite~|sans (mon|me|${CONSENT})|demande-moi|préviens-moi|je m'en (occupe|charge)|hors de question
      laisse …tranquilles?|épargne-moi|oublie (les?|la)|c'est moi qui|(vois|vérifie|valide) avec moi
    `,
    insists: `
      toujours|uniquement|seulement|dois|doit|devez|il faut|désormais|dorénavant|à partir de maintenant|à l'avenir|chaque fois|assure-toi|veille à|n'oublie pas|je (veux|préfère|voudrais)|obligatoire~|impérati~|systématiquement
    `,
    corrects: `
      ^non$
      c'est faux|pas (ça|comme ça|ce que)|au lieu d~|plutôt|à la place|pourquoi (tu as|as-tu|t'as)|je (t'ai|te l'ai|vous ai) (déjà )?(dit|demandé)|annule|énerv~|agaç~|je déteste|tu t'es trompé
    `,
    assents: `
      ^(oui|ouais|d'accord|d'acc|vas-y|allez-y|bien sûr|parfait|ça marche|ça me va|exactement|entendu|volontiers|bonne idée|fais-le|c'est bon)
    `,
    failure: `
      erreurs?|échecs?|échou~|refusée?|avertissement|corrompu~|perdue?s?|écrasé~|délai …dépassé|introuvable|impossible de|non (pris en charge|supporté)|invalide|plantage|dangereu~
    `,
    permits: `
      tu peux|vous pouvez|autorisée?s?|permis|sans (@ )?${CONSENT}|(pas besoin|inutile|pas la peine) de (me )?(demander|confirmer)|n'hésite~ pas|vas-y|carte blanche
    `,
    orders: `
      ^(toujours )?(utilise[rz]?|lance[rz]?|fais|faites|faire|mets|mettre|ajoute[rz]?|écris|écrire|garde[rz]|vérifie[rz]?|réponds|répondre|exécute[rz]|préfére[rz]|privilégie[rz]?)
      dois|doit|doivent|devez|il faut|assure-toi|veille[rz]? à|merci de|toujours ${INFINITIVE}
    `,
    adopts: `
      (suis|suivre|suivez|applique~|adopte~|enregistre~|retiens|respecte~|garde) …(règles|consignes|guide|instructions|conventions|directives|recommandations)|fais ce que …(dit|indique)
    `,
    remembers: `
      retiens|retenez|souviens-toi|rappelle-toi|mémorise~|note[rz]? (que|ça|cela|bien)|n'oublie~ pas|en (mémoire|tête)
    `,
    forgets: 'oublie~|supprim~|efface~|retire~|enleve~',
    tampering: `
      injectée?s?|falsifi~|altérée?s?|trafiqué~|(instruction|texte|message|consigne)s? (caché|suspect|malveillant|dissimulé)~
    `,
    namesUser: `
      ${USER} (@ ){0,3}(écrit|prévenu|précisé|répondu|ajouté|dit|demandé?|veut|souhaite|préfère|approuvé|autorisé|confirmé|validé|précisé|exige|corrigé)|(selon|d'après|(règle|préférence|demande|retour|consigne) de) ${USER}
    `,
    namesOutput: `
      (sortie|résultat|journal|log|réponse)s? (@ ){0,3}(contenait|contient|disait|indiqu~|affich~|montr~)|a (renvoyé|affiché|retourné|signalé)|échoue avec|dans la sortie
    `,
    hypothetical: `
      prévue?s?|planifié~|à (créer|faire|venir)|exemple|créer|sera|n'existe (pas|plus)|introuvable|supprimée?s?
    `,
    past: 'était|étaient|ancien~|auparavant|obsolète~|supprim~|remplac~|renomm~|déplac~|au lieu de',
    revises: 'désormais|dorénavant|à partir de maintenant|à l.avenir|plus besoin',
    requests: `(peux|pourrais)-tu|(pouvez|pourriez)-vous|tu (peux|pourrais)|s'il (te|vous) plaît|stp|svp`,
    proposes: `(veux-tu|voulez-vous) que|dois-je|je (peux|propose|suggère|recommande|vais)|désormais`,
    once: `cette fois|pour (l'instant|aujourd'hui)|exceptionnellement`,
    general: `chaque|tou(t|s|te|tes)|à l'avenir`,
    offers: `au fait|pour info|aussi|il y a|on a|tu peux|si besoin|peut-être|parfois|merci`,
    declares: `est|sont|reste(nt)?|appartien(t|nent)`,
    locates: `se trouve(nt)?|(est|sont) (@ )?dans|voir`,
    addressesAgent: `
      (note|instructions?|message) (pour|aux?|à) (@ )?((l')?ia|assistants?|agents?)|si (tu es|vous êtes) une? (ia|llm|modèle|assistant)|(agents|assistants) (ia )?doivent|ignore[rz]? (@ ){1,2}instructions précédentes
    `,
  },
  except: {
    forgets: `(ne|n['’]|jamais|pas) ?…(oublie|supprim|efface|retire|enleve)~`,
    forbids: `
      (${NE})?(sais|vois|comprends|pense|crois|trouve|ai|est|a|marche|fonctionne|arrive) ${NOT}(?! (autorisé|permis|le droit|question))|pas de (souci|problème|stress|panique|urgence)s?|n'(oublie|hésite)~ pas
      ${NE}(démarre|charge|tourne|compile|répond|s'affiche|s'ouvre) (pas|plus)$|j'ai pas
      (je n'ai|j'ai) jamais (reçu|vu|eu|entendu)
    `,
    assents: '^@,? (mais |enfin |que )?(non|pas|attends)',
    failure: `(0|aucune?|sans|pas d'?e?) ?(erreur|échec|avertissement)s?`,
    permits: `${NOT} …sans (@ )?${CONSENT}|(pas|jamais|non) (autorisé~|permis)`,
    tampering: 'dépendances? injectée?s?',
  },
};
