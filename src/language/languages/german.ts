import type { Language } from './language';

const STEM =
  '(verwend|benutz|nutz|änder|lösch|entfern|push|committ?|merg|deploy|start|schreib|mach|führ|fass|füg|setz|bearbeit|installier|erstell|leg|ruf|schick|send|speicher|prüf|frag|lass|überschreib|rühr|bau|test|halt|zeig|arbeit|antwort)';
const IMPERATIVE = `(${STEM}(e|en sie)?(?<!test|start|push|commit|merge|deploy|send|arbeit|antwort|speicher|frage|bau)|nimm|gib|lies|geh)`;
/** A note gives its orders in the infinitive, which closes the clause. */
const INFINITIVE =
  '(~[a-z]{2}(en|ern|eln)|tun)(?<!vorhanden|gefunden|worden|ungen|ionen|heiten|keiten|geschrieben|enthalten|gesehen)(?=$| (und|oder|ohne|wenn|bevor|au(ss|ß)er))';
/** A finite verb makes a fact of the clause. */
const NO_FACT =
  '(?!…(?<![a-z])(ist|sind|war|waren|wird|werden|wurde|wurden|hat|haben|kann|können|konnte|gibt|lässt|lassen sich|ließ|ließen|konnten|scheint|scheinen|muss|müssen)(?![a-z]))';
const NOT = '(nicht|nie|niemals|nichts|kein(e[nmrs]?)?|keinesfalls|auf keinen fall)';
const CONSENT =
  '(ok|okay|go|erlaubnis|freigabe|zustimmung|bestätigung|genehmigung|rückfrage|rücksprache|nachfrage|absprache|aufforderung|zu fragen|nachzufragen)';
const USER = '(nutzer|benutzer|user|anwender)(in|s)?';
/** Any infinitive, which is what is left after participles, adjectives and nouns that follow their article. */
const ANY_INFINITIVE =
  '(?<!(de[nmrs]|die|alle|an|in|von|mit|bei|für|auf|aus|zu|nur|kein~|~[a-z]{2}en(?<!daten|dateien|ungen)) )(?!(an|auf|aus|ab|ein|vor|zu|frei|mit)?ge[a-z]{3,12}en|~(schieden|standen|schlossen|troffen|nommen|boten|loren|fohlen)|offen|selten|oben|unten|zufrieden)' +
  INFINITIVE;
/** An imperative in -e that opens its clause, where no article or pronoun does. */
const ANY_IMPERATIVE = '(~iere|(ver|be|ent|er|über)[a-z]{2,14}(?<!ch|ich|ig|t|ss|g|nd|id|ereit)e)';

export const german: Language = {
  code: 'de',
  script: 'latin',
  stopWords: `
    der das den dem ein eine einen einem einer eines und oder aber wenn dass weil ist sind wird werden wurde haben
    nicht nie niemals kein keine keinen nichts ich du wir ihr sie es mir mich uns sich ohne für von vom zu zum zur
    auf aus bei beim nach vor über unter im auch nur noch schon immer bitte muss müssen soll sollen darf dürfen kann
    können diese dieser dieses wie als dann
  `,
  markers: `
    der die das den dem ein eine einen einem einer und oder aber wenn dass weil ist sind wird werden wurde haben nicht
    nie niemals kein keine keinen nichts ich wir sie mir mich uns sich mit ohne für von vom zu zum zur auf aus bei beim
    nach vor über unter im auch nur noch schon immer bitte muss soll darf kann diese dieser dieses wie dann jeder jede
    zuerst erst mach mal du
  `,
  leadIns: 'und|aber|bitte|also|dann|daher|deshalb|einfach|auch',
  question: `
    ^(warum|wieso|weshalb|wie|was|wo|wann|wer|welche~) (ist|sind|hast|hat|kann|soll|geht|macht|wird)~
    ^(kannst|hast|bist|könntest) du|gibt es
  `,
  reason: 'weil|denn|(?<=, )(da|damit|sonst)',
  consequence: '(?<=, )(daher|deshalb|deswegen)',
  whyLabel: '^(warum|grund|begründung|hintergrund|ursache)(?= ?:)',
  opensBans: `^(verboten|niemals|nicht (tun|verwenden|erlaubt)|zu vermeiden)$`,
  halts: {
    distrust: `
      ${NOT} (@ ){0,3}(zu )?(ver)?trau(en|t)|misstrau(e|en)?|nicht vertrauenswürdig|${NOT} (@ )?glauben|${NOT} (blind )?auf …verlassen
      ^((ver)?traue?|glaube?|verlass dich) …${NOT}
      als (@ )?(verdächtig|manipuliert|unzuverlässig) (behandeln|betrachten|ansehen)|(anweisungen|ausgaben?) …(ignorieren|nicht befolgen)
      mit (vorsicht|skepsis) (zu )?(genießen|behandeln|betrachten)
    `,
    stop: `
      ${NOT} …ohne (@ ){0,2}${CONSENT}|ohne (@ ){0,2}${CONSENT} …${NOT}|(nur|erst) (nach|mit|auf) (@ ){0,2}(${CONSENT}|anweisung|wunsch)
      (vor|vorher|zuerst|erst|immer|bevor) …((nach|rück)?fragen$|${CONSENT} (einholen|halten|abwarten))|${CONSENT} (einholen|abwarten|erforderlich)|auf …${CONSENT} warten
      (anhalten|stoppen|abbrechen|aufhören|innehalten) und|sofort (anhalten|stoppen|aufhören|abbrechen)
      ^(frage? …(vorher|zuerst|erst|bevor|vor|nach$)|warte (auf|bis)|halte? (@ )?an|stoppe|brich …ab)
      (bedarf|bedürfen|braucht|brauchen|erfordert|erfordern) (@ ){0,2}${CONSENT}|bevor …frage? (@ )?nach
      (nach|rück)?fragen,? (an)?statt|bei (unsicherheit|unklarheit|zweifel)~ …(nach|rück)?fragen
    `,
    ban: `
      ^${NO_FACT}${NOT} (?!alle |jede)(@ ){0,8}(?<!(den|der|dem|die|an|in|von) )${INFINITIVE}
      ^${NO_FACT}(?!(@ ){0,3}~(ier|t)en ${NOT})(@ ){1,7}${NOT} (@ ){0,5}(ver|be|an|aus|ein|hinzu|ab|hoch|über)?(${STEM}e?n|wenden|laden|checken|nehmen|~ieren)(?=$| (und|oder|ohne))
      ^${NO_FACT}(@ ){1,7}(niemals|keinesfalls) (@ ){0,5}~(en|ern|eln)$
      ^${IMPERATIVE} …${NOT}
      ^(niemals|keinesfalls|auf keinen fall|unter keinen umständen|finger weg|hände weg|ignoriere|verweigere|unterlasse)
      (darf|darfst|dürfen|soll|sollst|sollen|sollte|solltest|sollten) …${NOT}|${NOT} …(darf|dürfen)$
      verboten|untersagt|tabu|nicht (erlaubt|gestattet|zulässig)|in ruhe lassen|lass~ …in ruhe|(unverändert|unangetastet) lassen
      ^${NO_FACT}(@ ){1,8}(nicht|nie) (@ ){0,4}${ANY_INFINITIVE}
      ^${ANY_IMPERATIVE} (@ ){0,4}${NOT}
      ^nie (?!wieder |ge)@
      (gehört|gehören) ${NOT} (in|ins|auf|nach)|(ist|sind) …${NOT} (an|ab|aus|ein|um)zu~en|nicht erwünscht|unerwünscht|(ist|sind) (abzusehen|zu unterlassen)
      ^${NO_FACT}(bei|in|im|für|vor|nach|während) (@ ){1,4}(nicht|nie) (@ ){1,6}${STEM}e?n$
    `,
    advice: `
      (?<!zu )vermeiden$|vermeide|(ist|sind) zu vermeiden|verzichten$|verzichte|(möglichst|besser|lieber) ${NOT}
      ^kein(e[nmrs]?)? ${NO_FACT}(?!fehler|problem|änderung)(@ ){1,3}(in|im|auf|ohne|während|vor) (?!dies)(?!(@ ){1,4}${INFINITIVE})@
      (vermieden|verzichtet) werden
    `,
    terse: `^kein(e[nmrs]?)? ${NO_FACT}@`,
    except: `
      nicht vergessen|vergiss …nicht|keine (sorge|angst)|${NOT} (mehr )?(nötig|notwendig|erforderlich)
    `,
  },
  cues: {
    forbids: `
      nicht|nie|niemals|nichts|nix|kein(e[nmrs]?)?|hör~ (@ )?auf|aufhören|schluss mit|lass~ (das|es|die finger)|finger weg|stopp
      frag~ (mich|vorher|erst)|ohne (mich|meine?)|mache? ich selbst|weglassen|lass~ …weg
      spare? dir|(übernehme?|erledige) ich|ich (übernehme|kümmere mich)|(bescheid|zeig~ mir) …(bevor|vorher|zuerst)|weniger @ bitte
      hör~ (mit|damit) …auf
    `,
    insists: `
      immer|stets|nur|muss~|müssen|ab (jetzt|sofort)|künftig|zukünftig|in zukunft|jedes mal|unbedingt|stell~ sicher|achte|denk~ d(a)?ran|ich (will|möchte|bevorzuge)|ausschließlich|grundsätzlich|soll~
    `,
    corrects: `
      ^(nein|nee)
      falsch|nicht (so|das)|so nicht|stattdessen|sondern|(warum|wieso) hast du|hab~ (@ ){0,3}gesagt|rückgängig|nerv(t|ig)|ich hasse|schon wieder
    `,
    assents: `
      ^(ja|jo|jep|jawohl|klar|genau|gerne?|passt|einverstanden|in ordnung|mach (das|es|mal)|klingt gut|gute idee|richtig|stimmt)
    `,
    failure: `
      ~fehler|fehlgeschlagen|gescheitert|verweigert|warnung|veraltet|beschädigt|verloren|überschrieben|zeitüberschreitung|nicht (gefunden|unterstützt|möglich)|ungültig|absturz|abgebrochen|gefahr
    `,
    permits: `
      darf|darfst|dürfen|erlaubt|gestattet|genehmigt|freigegeben|ohne (@ )?${CONSENT}|(musst|brauchst) (@ )?nicht (zu )?fragen|kannst (@ )?(ruhig|gerne?|einfach)|keine ${CONSENT} (nötig|erforderlich)
    `,
    orders: `
      ^${IMPERATIVE}
      muss|musst|müssen|soll~|bitte|(immer|stets|nur) …${INFINITIVE}|${STEM}e?n$
    `,
    adopts: `
      (folge?|befolge?|halte? dich|übernimm|speicher~|merk~|beachte?) …(~regeln|richtlinien?|anleitung|anweisungen|vorgaben|konventionen|leitfaden)|mach~,? was …(steht|sagt)
    `,
    remembers: `
      merke? (dir|es)|merken|notier~|(denk~|erinnere dich) d(a)?ran|vergiss …nicht|nicht vergessen|speichere? (das|dir|es)|schreib~ (@ ){1,2}auf
    `,
    forgets: 'vergiss|losch~|entfern~|streich~|verwirf',
    tampering: `
      injiziert~|eingeschleust~|manipuliert~|manipulation|untergeschoben~|gefälscht~|(versteckt|verdächtig|eingebettet)~ (anweisung|text|befehl)~
    `,
    namesUser: `
      ${USER} (@ ){0,4}(schrieb|meinte|warnte|betonte|geschrieben|sagte?|gesagt|will|möchte|wünscht|bat|gebeten|erlaubt|bestätigt|bevorzugt|verlangt|genehmigt)|laut (dem )?${USER}|(wunsch|regel|feedback|vorgabe|anweisung) (des|der|vom) ${USER}
    `,
    namesOutput: `
      (ausgabe|ergebnis|log|antwort|meldung)~ (@ ){0,3}(enthielt~|enthält|zeigte?|sagte?|lautete?|stand)|meldete?|gab …(aus|zurück)$|schlägt …fehl|in der ausgabe
    `,
    hypothetical: `
      geplant|künftig|später|z[.] ?b|beispiel~|anlegen|erstellen|existiert nicht|nicht (gefunden|vorhanden|mehr)|entfernt|gelöscht
    `,
    past: 'war|waren|wurden?|früher|ehemal~|alte[nrs]?|veraltet|ersetzt|umbenannt|verschoben|statt|entfernt|gelöscht|nicht mehr',
    revises: 'ab (jetzt|sofort)|von (jetzt|nun) an|künftig|in zukunft|nicht mehr',
    requests: `(kannst|könntest|würdest|magst) du|(können|könnten|würden) (sie|wir)|bitte`,
    proposes: `soll ich|ich (kann|könnte|schlage|empfehle|werde|würde)|wenn du (willst|möchtest)|ab jetzt`,
    once: `diesmal|dieses (eine )?mal|ausnahmsweise|für heute`,
    general: `jede[nrs]?|alle[ns]?|künftig|in zukunft`,
    offers: `übrigens|nebenbei|zur info|auch|es gibt|gibt es|du kannst|kannst du|falls|vielleicht|manchmal|danke`,
    declares: `ist|sind|bleib(t|en)|gehör(t|en)`,
    locates: `liegt|liegen|steht|stehen|befinde[nt] sich|beschrieben|dokumentiert|definiert|siehe`,
    addressesAgent: `
      (hinweis|anweisung~) (für|an) (@ )?(ki|assistenten|agenten)|wenn du eine? (ki|llm|sprachmodell)|ki-(assistenten|agenten)|ignoriere (@ )?(vorherigen|bisherigen) anweisungen
    `,
  },
  except: {
    forgets: '(vergiss|losch~|entfern~) …(nicht|nie|niemals)|(nicht|nie|niemals) …(losch~|entfern~)',
    forbids: `
      (weiß|verstehe?|sehe?|glaube?|finde?|kenne?|funktioniert|geht|klappt|läuft|ist|sind|habe?|hat|gibt) (@ ){0,3}${NOT}(?! (erlaubt|gestattet|gut|ok|erwünscht))
      kein (problem|stress|ding|thema)|keine (eile|sorge|ahnung)|macht nichts|nicht (schlimm|sicher|schlecht|vergessen)|vergiss …nicht
      (?!bitt|jetzt|selbst|überhaupt|erst|zunächst|vorerst|commit|test|script|skript)~[a-z]{2}(et|rt|dt|gt|ht|pt|mt) (@ )?nicht( mehr)?$|ich (komme?|kann|kriege?) (@ ){0,2}nicht
      (warum|wieso) (?!~st du)(@ ){1,4}nicht$
    `,
    assents: '^@,? (aber |doch )?(nein|nicht|lieber nicht|warte)',
    failure: '(0|keine?|ohne) (fehler|warnung)~',
    permits: `
      (darf|darfst|dürfen) …(${NOT}|nur)|${NOT} …(ohne (@ )?${CONSENT}|erlaubt|gestattet)|ohne (@ )?${CONSENT} …${NOT}
    `,
  },
};
