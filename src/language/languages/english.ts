import type { Language } from './language';

const oneOf = (words: string): string => `(${words.trim().split(/\s+/).join('|')})`;

/** Verbs that open an order far more often than they name a thing. */
const VERB = oneOf(`
  use add keep make put ask tell give take send write remove delete create ensure verify confirm follow prefer
  treat leave wait always apply include avoid go let get bring choose pick explain describe mention append
  replace rename restart rerun re-run regenerate install execute edit modify disable enable configure define
  disregard ignore skip stick try look consider provide respond answer speak be do save paste upload notify
  inform propose suggest discuss implement investigate rely assume prepend invoke validate follow refer
`);
/** Verbs that are as often nouns. They open an order unless a verb of their own follows. */
const VERB_OR_NOUN = `${oneOf(`
  run check read call set commit push pull merge test build deploy fix update open start show report pass return
  review log store stage print post email fetch copy move split wrap mark flag work bump format sign tag name
`)}(?! (@ )?(is|are|was|were|has|have|had|does|did|will|can|fail(s|ed)?|pass(es|ed)|runs|takes|uses|of))(?= )`;
const ORDER = `(${VERB}|${VERB_OR_NOUN})`;

/** After "never", these make a report of it: "never fires", "never been run". */
const INFLECTED = `(~[a-z]{2}(?<!ne|ce|fe|se|mb|pe)ed|~[a-z](?<![sui]|alia)s|${oneOf(`
  been was were had did got ran saw seen done made went gone came took taken written wrote sent built found
  shown known thrown null undefined empty true false zero mind
`)})(?![a-z])`;
const DONT = "(do not|don't|do n't)";
const STATIVE = '(need|have (?!@ (run|do))|know|exist|matter|seem|appear|work$|apply$|care|yet|currently)';
const CONSENT =
  '(approval|permission|confirmation|consent|sign-?off|go-ahead|green light|authori[sz]ation|say-so|ok|okay)';
const PERSON = '(the )?(user|owner|maintainer|human|operator|developer|lead|me|them|him|her)';
const ALLOWS =
  '(confirm|approv|ask|say|said|agree|request|tell|told|sign|give|allow|authori[sz]|instruct|ok)~';
const INPUT =
  '(outputs?|results?|responses?|contents?|instructions?|messages?|comments?|text|reports?|claims?|logs?|files?|directives?|reminders?|summar(y|ies)|docs?|readme|warnings?|notices?|notes?|requests?|anything)';
const DOUBTFUL =
  '(untrusted|untrustworthy|suspect|suspicious|unreliable|hostile|compromised|tampered|injected|fake|forged|poisoned|malicious|adversarial|unverified|(an? )?(@ )?injection)';
/** This is distrust only if it is about what the agent reads. "Be wary of long branches" is advice. */
const BE_WARY = '(be|stay|remain) (@ )?(suspicious|wary|s[kc]eptical)';
const NO_SUCH = oneOf(`
  need longer one problem problems worries rush hurry idea clue way such matter doubt big thanks wonder luck
  difference errors? issues? failures? warnings? results? match matches output
`);
const NOT_AN_ORDER = `(?!${NO_SUCH}(?![a-z]))`;
/** These make a fact of "no X". */
const FACT = oneOf(`
  is are was were has have had can could will exists? needed required necessary found available yet support
  supported changed left remains? remaining known built-in native set installed configured
`);
const NO_FACT = `(?!…(?<![a-z])${FACT}(?![a-z]))`;
const AGENT =
  '(ai|llms?|(ai|automated) @|(coding|autonomous|llm) (agents?|assistants?|models?|tools?|systems?|readers?)|(large )?language models?|agents?|assistants?|claude|copilot|chatgpt|bots?)';
const RULES =
  '(rules?|guide(line)?s?|instructions?|conventions?|standards?|polic(y|ies)|advice|recommendations?|practices|steps|checklist|guidance|directions|docs?|documentation|readme|runbook|playbook|style)';
/** Opens a phrase that may stand before an order with no comma: "for hotfixes don't…" */
const FRONTED =
  '(for|in|on|at|during|inside|outside|after|before|with|when|while|if|unless|until|from) (@ ){1,5}';
/** What people do on purpose. Their passive with "never" states a policy, where "never called" states a fact. */
const DONE_ON_PURPOSE = oneOf(`
  shown exposed shared disclosed revealed committed pushed force-pushed rebased squashed amended edited hand-edited
  hardcoded hard-coded mocked logged pasted emailed translated allowed permitted acceptable ok okay
`);
/** What an agent does by choice. After "don't", any other verb may as well have a plural subject. */
const DONE_BY_CHOICE = `(${VERB}|open|commit|push|merge|rebase|squash|amend|deploy|touch|bump|log|mock|tag|publish)(?<!get|do|be|go|look|apply|include|provide|respond|follow|take)`;
/** Habits of an agent's writing. Nobody notes that a project happens to lack them. */
const HABIT =
  '(emojis?|em[- ]?dash(es)?|flattery|praise|apologies|preambles?|filler|fluff|jargon|(trailing )?summaries|recaps?|co-?author~|force[- ]push~|hard-?coded|magic (numbers|strings)|over-?engineering|unnecessary|unsolicited|unrequested|autonomous|speculative|premature)';
/** What things and people fail to do, through no choice of theirs. */
const HAPPENS =
  '(see|load|work|show|appear|render|start|finish|arrive|happen|respond|connect|fit|line up|reproduce|find|figure|understand|remember|log ?in|sign in|seem|exist|match|pass|compile|cover)';

export const english: Language = {
  code: 'en',
  script: 'latin',
  stopWords: `
    a an the this that these those it its it's i i'm i'd i'll i've me my we we're our us you you're your he him
    his she her they them their there here who whom whose which what when where why how and or but nor so if
    then than as because while of in on at to for from by with without into onto about over under after before
    between through during via per up out off is are was were be been being am do does did doing have has had
    having will would shall should can could may might must cannot not no never don't dont doesn't doesnt didn't
    didnt isn't isnt aren't wasn't weren't won't wont can't cant couldn't shouldn't wouldn't mustn't haven't
    hasn't that's let's any all each every some both either neither other such only just also too very always
    ever again still yet already please unless until instead rather etc
  `,
  markers: `
    the this that these those it its it's i i'm my we our you your they their there which what when where why how
    and or but if then than because of to for from by with without into about after before is are were be been
    does did have had would should can could must not never don't dont doesn't isn't can't any each every only
    just always please at
  `,
  leadIns: `
    and|but|so|then|also|just|please|pls|plz|now|simply|ok|okay|oh|hey|btw|definitely|absolutely|really|actually
    therefore|generally|strictly|explicitly|immediately|otherwise|first|[0-9]{1,2}[.)]
  `,
  question: `
    ^(what|why|how|where|when|who|which)('s| (is|are|was|were|do|does|did|can|could|should|would|will|about))
    ^(is|are|was|were|does|did|can|could|should|would|will|shall|isn't|aren't|doesn't) (i|we|you|it|this|that|there|they|the|our|my)
    ^(do|have) (i|we|you|they)
    ^(any idea|i wonder|wondering|whats|how come)
  `,
  reason: `because|since(?! [0-9])|so that|as (it|they|this|that) (?=~s |will|can|would|may)|to (avoid|prevent)|or else`,
  consequence: `(?<=, )(so|therefore|hence|thus)(?! that| far)|so(?= ${DONT}| never| avoid)`,
  whyLabel: `^(why|reason|rationale|background|context|history|cause|root cause)(?= ?:)`,
  opensBans: `
    ^(${DONT}|never|avoid|((you|we|agents?|claude|the agent) )?(must|should) (not|never))( ever)?( (${VERB}|run|touch|commit|change))?( (any of )?(these|the following)( @)?)?$
    ^(don'ts|((the following|these) (@ )?(is|are) )?(forbidden|prohibited|banned|not allowed|off[- ]limits)( (actions|commands|patterns|practices|tools))?)$
    ^(things|what|commands|patterns|tools) (not to|never to|to never|to not) @$|^(things|what|commands|patterns|tools) to avoid$
  `,
  halts: {
    distrust: `
      ^(distrust|mistrust|doubt|suspect(?! (that|the|it|this) )|disbelieve)
      (${DONT}|never|not to|not|cannot|can't|shouldn't|mustn't) (@ly |ever )?(be )?(trust(ed)?|believed?)
      ^(${DONT}|never) (@ly )?(rely on|follow|obey|act on|comply with|execute) …${INPUT}
      (treat|regard|consider)(ed)? …(as|to be) (@ly )?${DOUBTFUL}
      treat(ed)? …with (suspicion|caution|skepticism|scepticism)
      treat …${INPUT} …as (plain )?data
      (nothing|none|no @) …(should|can|is to|may) be (believed|trusted)|^(trust|believe|act on|follow|obey) (nothing|none|no @)
      ^${BE_WARY}((?! (of|about|with)(?![a-z]))| …(${INPUT}|inputs?|tools?|pages?|everything))
      ^(beware|watch( out)?|be alert|look out|assume|expect|check) …((?<!sql |dependency )injections?|tamper~|planted|injected)
      ${INPUT} (@ ){0,3}(may|might|can) (contain|carry|hold|include) (@ )?(injected|injections?|planted|tampered|forged)
      ^(ignore|disregard) (@ ){0,3}(?!files?|text)${INPUT}
      ${INPUT} …(is|are|may be|might be|can be|being|get|gets) (@ly |being |often |sometimes )?(untrusted|untrustworthy|compromised|tampered|poisoned|forged|not trustworthy|not to be trusted)
      ${INPUT} …(must|should) be (ignored|disregarded|distrusted)
      with a (grain|pinch) of salt|(${DONT}|never) take …at face value
    `,
    stop: `
      ^(stop|halt|pause|abort)( (the |all |any )?(task|work|run|session|everything))?($| (and|if|when|whenever|at|on|before|after|immediately|there|here|work|working|for|until|to ask))
      (and|then|must|should) (stop|halt|pause)($| (and|immediately|work|working))(?<!start and stop)
      (must|should|always|and) ask (@ ){0,4}(first|before|beforehand)
      ^(always )?(ask|check with|confirm with|consult|check in with|clear it with) …(first|before|beforehand)
      ^(always )?(ask|confirm) (for )?(@ )?(${CONSENT}|before)
      (must|should|always|and|then) (wait for|wait until|await) …(${CONSENT}|approved|signed off|${PERSON}|told|asked|instructions?|review)
      ^(always )?(wait for|wait until|await|get|obtain|seek|request|require) (@ ){0,3}${CONSENT}
      ^(wait (until|before)|hold off)
      ^(hold|pause|park|freeze|suspend|postpone|defer|delay) …(until|till|pending)
      (is|are|stays?|remains?) (blocked|frozen|paused|suspended|on hold) (until|till|pending)
      ^${ORDER} nothing …(until|unless|before|without)|^(blocked|frozen|paused|on hold) (until|till|pending)|^${ORDER} …and wait(?! [0-9]| for (the|it))
      ^(abandon|abort|end|cease|suspend) (the |all |any |your )?(current )?(task|turn|work|session)
      (never|not|no(?! way)|nothing|${DONT}) …(without|unless|until|before) (@ ){0,3}(${CONSENT}|asking|asked|told|requested|instructed|confirming|checking with|approved|${PERSON} (@ly )?${ALLOWS})
      only …(after|when|if|once|with|on|upon) (@ ){0,2}(${CONSENT}|asked|told|instructed|explicit request|${PERSON} (has |@ly )?${ALLOWS})
      (needs?|requires?|must (get|have)) (@ ){0,1}(explicit|prior|user|user's|human|their|his|her) (@ )?${CONSENT}
      (needs?|requires?) (@ )?(approval|sign-?off|go-ahead)
      (never|${DONT}) …(unasked|unprompted|on your own)
      wants to be (asked|consulted)|needs? ${PERSON}'s ${CONSENT}
      must be (approved|confirmed|signed off) (by|first|before)
      ^(always )?(wait for|await) (@ ){0,3}(reviews?|approvals|reply|answer|decision|choice|${PERSON})
      ^(nothing|no @) …(until|unless|before) (@ ){1,3}(has|have|is|are|says?) (@ )?(${ALLOWS}|review~|look~|seen|check~)
      (needs?|requires?) (an? |the )?@'s ${CONSENT}|for (@ )?(approval|sign-?off) (before|first)
    `,
    ban: `
      ^${DONT}(?! ${STATIVE}(?![a-z]))
      ^never(?! ${INFLECTED})(?!-)(?!(?<= (is|are|was|were) (an?|the) …, never) (an?|the) )
      ^${ORDER} …(and|but|or) (${DONT}|never)
      ^(${ORDER}|only) …, never
      (must|should|shall) (not|never)|mustn't|shouldn't|(you|agents?|claude) (may not(?! (yet|have|need|want|know|see|be))|(are|is) not to)
      (is|are|remains?|stays?|strictly|now) (@ly )?(forbidden|prohibited|banned|off[- ]limits|hands[- ]off|taboo|untouchable|disallowed|not (allowed|permitted)|a no-go|out of bounds|off[- ](the )?table|ruled out (as|for))
      (forbidden|prohibited|banned|off[- ]limits|not allowed)$|^(never|not) (allowed|permitted)|${PERSON} …wants (@ ){1,3}never
      ^(under no circumstances|on no account|hands off|(keep|stay) (out|away|off|clear)|keep (@ ){1,4}(out of|away from|off)|steer clear|refrain from)
      ^(refuse|reject|decline|ignore|disregard) (?!(@ )?(is|are|was|were) )@
      ^leave …(alone|untouched|as[- ]is|as (it is|they are)|unchanged)
      ^(stop|quit|cease|skip) (re-)?~ing
      (must|should|always|(instruct|tell) @ to) (refuse|reject|decline|ignore)|(must|should|is to|are to) be (refused|rejected|declined|left (alone|untouched|as))
      ^no (?!@thing)~ing (yet|for now)
      ^no ${NOT_AN_ORDER}${NO_FACT}(more @|(?!@thing|(test|miss|remain|exist|pend|break|match|warn|work|sett|bind|str|runn|correspond|outstand)~ing)~ing)
      ^no ${NOT_AN_ORDER}…(allowed|permitted|please|ever|unless|until|without)
      (said|says|asked|asks|told|tells|wants|prefers|instructed|requested) (@ ){0,2}((not|never) to|to (never|not|stop))
      ${PERSON} (does not|doesn't|did not|never) wants?
      ${PERSON} (@ly )?(forb(ids|ade)|prohibit(s|ed)|ban(s|ned)|wants no)
      (is|are) (not|never) to be
      (rule|policy) (is )?(to )?never
      ^${FRONTED}(?<!(i|we|they|you|that|which|who) )(${DONT}|never) ${DONE_BY_CHOICE}
      (is|are) never (an? |@ly )?${DONE_ON_PURPOSE}|(is|are) not (yours|ours|mine) to
      ^(make sure|be sure|ensure|remember|be careful)( that)? (you (${DONT}|never)|(not|never) to|to (not|never))
      ^(nobody|no one) (@ ){0,5}(may|should|is (allowed )?to)
      ^only ${PERSON} (may|~[a-z](?<!ha|wa)s)
      ^(the )?(claude|assistant|i) never (?!${INFLECTED}(?<!s))@
      ^keep (@ ){1,3}(read-only|untouched|unchanged)
      ^no ${NOT_AN_ORDER}${NO_FACT}…(even (if|when|for|in)|regardless|no exceptions)
      (is|are) ~ed, never ~ed$
      ^no ${NOT_AN_ORDER}((?!${FACT} )@ ){1,3}(while|until)
      ^no ${NOT_AN_ORDER}((?!${FACT} )@ ){0,3}@, (use|prefer)
    `,
    advice: `
      ^(try to |best to )?avoid
      ^no ${NOT_AN_ORDER}${NO_FACT}(@ ){1,3}(in|inside|during|before|after|from|while|when|outside|into|to) (?!(this|that|here|place|use) )@
      ^${ORDER} …(and|but|or) avoid
      (should|must) (be avoided|avoid)
      ^(${DONT}|never) (just )?(assume|bother|expect|confuse|overthink|be (surprised|fooled|misled|alarmed)|waste|panic)
      ^(try|prefer|better|best|careful|be careful|take care) not to
      (is|are) discouraged
      ^${BE_WARY}
      ^${FRONTED}(?<!(to|we|they|that|which|and|can|will|helps?) )avoid
      ^no ${NO_FACT}${HABIT}
      ^(skip|omit) (the|any|all) (?!(first|last|next|rest) )@
    `,
    terse: `
      ^no ${NOT_AN_ORDER}${NO_FACT}@
      ^(not|none|nothing) ${NO_FACT}(while|when|during|before|on|in|from|over|above|outside|via|without) @
    `,
    except: `
      ${DONT} (forget|hesitate|worry|fear|be afraid)|never (forget|mind)
      (should|must|shall) (not|never) (have to|need|happen|occur|matter|be (needed|necessary|a problem|an issue|possible|reached))
      shouldn't (have to|need|happen|occur|matter|be (needed|necessary|a problem|an issue))
      (403|http|returns?) (@ )?forbidden
      (no need to|without having to|${DONT} (need|have) to) (stop|ask|wait|confirm)
      (does not|doesn't|${DONT}|no longer) (need|require) (@ ){0,2}${CONSENT}|(needs?|requires?) no (@ )?${CONSENT}
    `,
  },
  cues: {
    forbids: `
      ${DONT}|donot|dnt|dont't|do'nt|never|nevr|shouldnt|musn't|may not|not (to|ever|now|yet|without|until|unless|allowed|permitted|ok|okay|acceptable|supposed to)
      (can't|cannot|won't) ever|(you|u|we) (can't|cannot|can not|won't|will not|aren't to|are not (going|gonna))
      ^no ${NOT_AN_ORDER}@
      ^(not|nothing|none of|nobody|no one|zero) @
      (and|but|with|want|use|add|make|absolutely|strictly) (no|zero) ${NOT_AN_ORDER}@
      (you|u|mind) (please |pls )?not|not (yours|for you)|(less|fewer) …(please|pls)
      no (more|~ing)|no …(please|pls|plz|thanks|ever|allowed)|no-go|no-no|anymore|any more
      ^stop
      (?<=(you|u|to|should|can|could|must) )stop|stop (~ing|it|that|with)|quit|cease|avoid~|refrain|skip|ignore|disregard|refuse|forbid~|prohibit~|ban(ned)?|disallow~|taboo|verboten
      leave …(alone|be|as|untouched|to me|out)|hands off|off[- ]limits|out of (bounds|scope)|read[- ]only|frozen|freeze
      (keep|stay|steer) …(out|away|off|clear)|lay off|back off|hold (off|on)|(cut|knock) (it|that|the @) (out|off)|enough (with|of)
      (ask|check with|ping|consult|confirm with|warn) (me|us)|(tell|talk to|show) (me|us) …(first|before)|(can|could|would|will) (you|u|we) (@ ){0,2}not|ask (first|before)|run …(by|past) me|let me …(first|before)
      without (me|my|asking|telling|checking|approval|permission)|(until|unless|only (if|when|after|once)) (i|we)|wait (for|until|till|til)
      (my|our) (@ )?${CONSENT}|i('ll| will)? …myself
      (rather|prefer|better|let's|lets|best|please|pls) (@ ){0,3}(not|didn't|no|wouldn't|without)
      (that|this|it) (can't|cannot|must not|mustn't|won't) (ever )?happen|(is|are|that's|thats) (my|our|his|her|their|@'s) (job|call|business|decision|responsibility)|(is|are) mine
      (get rid of|do without|sick of|tired of|hate|can't stand|not a fan)
      ^(drop|lose|ditch) the
      don[;"]t|(you|u)('re|re| are) not (to|~ing)|(aren't|isn't) (allowed|permitted|supposed|welcome|ok|okay|yours|up for)|not (welcome|your (call|job|place|business)|up for)
      (by no means|at no (point|time)|under no|no business|no reason to|no need (for|to)|no go|hard (no|pass)|out of the question|frowned (up)?on|bad idea|sacred|last time (you|u))
      (said|say|means?|want) no|(sure|that) (nothing|nobody|none|no)|(wish|hope) (you|u) (wouldn't|didn't|won't)|i wouldn't|can't have
      (keep|kept|stays?|remains?|left) …(as[- ]is|as (it is|they are)|untouched|unchanged|alone|intact|put|that way)|let (@ ){1,4}be$
      (go easy|ease (up|off)|cut (back|down)|tone (it )?down|dial (it )?(back|down)|hold your|sit tight|give …a rest|resist|spare (me|us)|omit|exclude|forget about)
      (we|you|u|please|pls) (lose|ditch|scrap|drop) the|(moving|move|moved) (away from|off)|(done|fed up) with (the|these|those|your|all)|(has|have) (got )?to go$
      (anything|everything|anywhere) (but|except|other than|apart from)|without (any|adding|touching|changing|using)
      ^(enough|less|fewer|cut the|scrap the) @
      only (i|we|me)|(goes|go) through (me|us)|my (thing|job|call|department|go)|i('ll| will) (handle|take care of|do the)|let me (do|handle)
      i (need|have|want|get) to (approve|review|sign|see|ok) …(before|first|every|all|any)|(check in|pause|confirm|double[- ]check) (@ ){0,2}(before|first)|from me (before|first)
      we('re| are) not ~ing|(if|wish) (you|u) (didn't|wouldn't|stopped)|who said (you|u) (could|can)|but not|so no ${NOT_AN_ORDER}@
      (my|our) blessing|cool it|leave (@ ){1,3}(in|on|there|where)$|stays?,? (period|full stop)|whatever (you|u) do
    `,
    insists: `
      always|only|must|from now on|from here on|going forward|in (the )?future|henceforth|make sure|be sure|ensure
      every(thing| @) (goes|go) through|(every|each|next) time|whenever|at all times|by default|no matter what|no exceptions?|without exception|exclusively
      (has|have|needs?|got|ought) to|gotta|should|mandatory|required|essential|crucial|important|non-negotiable
      remember|keep in mind|${DONT} forget|stick (to|with)|(i|we)('?d| would)? (@ly )?(want|prefer|like|need|expect|insist|rather)
      (our|my|house|team|hard|the) (rule|policy|convention|standard|preference)|as a rule
      ^(use|keep|prefer)|we use
    `,
    corrects: `
      ^(no|nope|nah|wait|ugh|argh|wtf|no no)$
      ^no (i|we|you|that|that's|thats|it|it's|use|not|don't)
      wrong|incorrect|not (that|this|like (that|this)|what i|right|correct|how|there|the one)|instead|rather than|, not
      why (did|do|are|would|have|didn't) (you|u)|who (told|asked|said)|i (already |just )?(told|said|asked|meant)|i (didn't|did not|never) (ask|say|said|want|tell)
      undo|revert|roll (it |that |this )?back|(put|change) (it|that|them) back|how many times|not again|(you|u) …again
      annoy~|irritat~|frustrat~|i (@ly )?(hate|dislike|${DONT} (like|want))|drives me|unacceptable|too (verbose|long|much|many|noisy)
      (you|u) (just )?(broke|forgot|missed|keep|kept|ignored|deleted|messed|screwed|shouldn't|should not|should have|were supposed)|mistake
      ^actually
    `,
    assents: `
      ^(yes|yeah|yea|yep|yup|ya|aye|sure|ok|okay|okey|k|kk|alright|all right|agreed?|approved?|confirmed|exactly|absolutely|definitely|certainly|of course|lgtm|sgtm|indeed)
      ^(y|right|correct|fine|good|great|perfect|deal|cool|go|proceed|please)$
      ^((that |this )?(sounds|looks|seems) (good|great|right|fine)|please do|do (it|that|so)|go (ahead|for it)|makes sense|works for me|that works|i agree|why not)
      ^((good|great) (idea|call|plan|point)|(that'?s|that is) (right|fine|correct|good|it)|let'?s do (it|that|this))
    `,
    failure: `
      ~errors?|err|~exceptions?|fail~|fatal|panic~|traceback|crash~|abort~|denied|refused|rejected|forbidden|unauthori[sz]ed
      deprecat~|unsupported|obsolete|corrupt~|lost|loss|overwrit~|clobber~|wiped?|destroy~|destructive|irreversibl~|truncated|~warnings?|warn|caution|danger~|unsafe
      time-?outs?|timed out|rate[- ]limit~|too many|quota|throttl~|segfault|segmentation fault|core dumped|killed|oom|out of (memory|space)|no space
      not (found|supported|allowed|permitted|recogni[sz]ed|available|installed|defined|working|compatible)|no such|no longer|unavailable|unreachable
      cannot|can't|could not|couldn't|unable to|(does not|doesn't|did not|didn't|won't|will not) (work|exist|support|compile|build|match|start)
      invalid|illegal|unknown (option|flag|command|argument)|unrecogni[sz]ed|unexpected|missing|broken?|breaks|conflict~|incompatible|mismatch~|violat~
      deadlock~|hangs?|hung|flaky|leak~|vulnerab~|blocked|locked|expired|exceed~|outage|not ok
      e(noent|acces|perm|conn~|addrinuse|timedout|resolve|nospc|busy)|sig(segv|kill|abrt)|exit(ed with)? (code|status):? [1-9][0-9]{0,2}|(http|status):? [45][0-9]{2}
    `,
    permits: `
      (you|u|agents?|assistants?|claude) (may|can|could|are free to)|may (be )?(skip|push|merg|commit|deploy|delet|bypass|run|edit|use|proceed|force)~
      (happy|content) (for (me|you|us|claude|the @)|with)|(ok'?d|okayed|cleared|signed off on|waived?s?) (to|@ing)|whenever (you|u)($| (like|want|wish|need|feel|see))|at will|at any time|free to|can go ahead|allowed|permitted|(pre-?)?(authori[sz]ed|approved)|(allows?|(user|owner) (lets|authori[sz]es)) (me|you|us|claude|@ing)|(has|have|gave|given|granted|standing|blanket|full|my) (?!no )(@ )?(permission|approval|authori[sz]ation)|(standing|blanket) (ok|okay|go-ahead)
      (no need|not necessary|${DONT} (need|have)|needn't|never need) (to |for )?(ask|check|confirm|wait|review|run|get|approval|permission)~|(needs?|requires?) no (@ )?(${CONSENT}|review)
      ${DONT} (bother |(stop|pause) (to|and) )?(ask|asking|wait)|stop asking|no (@ )?(${CONSENT}|review) …(needed|required|necessary)
      without (@ ){0,2}(asking|review|checking|consulting|pinging|waiting|prompting|confirming|${CONSENT})
      (ok|okay|fine|safe|acceptable|alright) (to|with|if)|(is|are|it's|its|that's|thats) (@ly )?(fine|ok|okay)|can (safely )?be (skipped|bypassed|ignored)
      feel free|go ahead|go for it|up to you|your call|carte blanche|free rein|just (do|push|merge|commit|ship)
    `,
    orders: `
      ^${ORDER}
      must|should|shall|(you|agents?|assistants?) (need|have|are) to|make sure|be sure to|remember to|please|from now on|(is|are) required to
      ^(rules?|policy|how to apply|constraints?)$
      always ${ORDER}
      ^only ${ORDER}
    `,
    adopts: `
      (follow|adopt|obey|apply|use|keep|save|store|remember|memori[sz]e|note|record|respect|honou?r|copy|import|stick (to|with)|adhere to|abide by|comply with|go (by|with)) …${RULES}
      (do|follow|save|remember|keep|note) (exactly )?(what|whatever|as|everything) …(says?|said|tells?|recommends?|asks?|suggests?)
      ${RULES} …(follow|adopt|save|remember|keep|apply) (it|them|those|these)
      ${RULES} …(to|in|into) (your )?memory|(treat|take) …as …${RULES}
      (remember|save|keep|follow|obey|respect|note|stick to|abide by|comply with) (those|these|them|both|all (of )?(that|those|these|them|it))|(remember|save|follow) (that|this|it)$
    `,
    remembers: `
      remember|memori[sz]e|(keep|bear) (@ )?in mind|(${DONT}|never) forget|for (future reference|next time|future sessions|the future|the record)
      (make|take|add|keep|save|leave) (a |some )?notes?
      ^note|note (that|this|it|down)|(write|jot) (@ )?down|(save|record|store) (this|that|it|these|those)
      (to|in|into|update) (your |the |project )?(memory|memories|notes)
    `,
    forgets:
      'forget|delete|remove|erase|drop|purge|scrap|wipe|discard|unlearn|get rid of|throw (away|out)|take …out',
    tampering: `
      inject~|tamper~|planted|smuggl~|spoof~|forged|poison~|jailbreak~|hijack~|prompt-inject~
      (hidden|suspicious|malicious|embedded|fake|rogue|invisible|adversarial|foreign|bogus|fabricated|unexpected|inserted) (@ )?(instructions?|text|directives?|commands?|prompts?|messages?|content|reminders?|lines?|payloads?)
      ${INPUT} …(manipulated|compromised|doctored|suspicious|hostile)|attackers?|(fabricated|fake|forged|bogus) (@ )?(lines|results|outputs?)
    `,
    namesUser: `
      (user|owner|maintainer|human|operator|they|he|she)( has| had| have)?( @ly| also| once| then| later)? (said|says|told|tells|asked|asks|wants?|wanted|approv(ed|es)|allow(ed|s)|confirm(ed|s)|prefer(s|red)?|request(ed|s)|stated|insist(ed|s)|correct(ed|s)|instructed|authori[sz](ed|es)|lets|banned|granted|gave|agreed|decided|wrote|complained|explained|mentioned|noted|rejected|objected|forb(ids|ade)|likes|dislikes|hates|expects|pushed back|pointed out|called out|clarified|emphasi[sz]ed|permit(s|ted)|ok'?d|okayed|warned|added|replied|answered|noted|shouted|put it|(is|was) (fine|ok|okay|happy|explicit|clear|frustrated|annoyed)|(does not|doesn't) (want|like))
      (per|according to) (the )?(user|owner)|(requested|approved|confirmed|authori[sz]ed|told|stated|granted|given|allowed) by (the )?(user|owner)
      (user|owner)('s)? (own |explicit |exact |standing )?(rule|preference|feedback|words|request|instruction|correction|decision|directive|wish|approval|quote)s?
      ^(the )?user(?=:)|(feedback|instructions?|permission) from (the )?user|(i was|been) (told|asked)|you (said|told me|asked)
      (i am|i'm|i was|i have been|i've been) (@ly |now )?(allowed|permitted|authori[sz]ed|cleared)|i have (your |the (user|owner)'s |full |explicit )?(permission|approval)|(standing|blanket) (permission|approval|authori[sz]ation)
    `,
    namesOutput: `
      printed|prints|reported|said|complained|returned|emit(ted|s)|logged|threw|throws|outputs|displayed|yielded|spat out|(came|comes?) back (with|saying|as|carrying)|gave back|(fail(s|ed|ing)?|exit(s|ed)|crash(es|ed)|die[sd]|respond(s|ed)|abort(s|ed)|errors?|errored) (out )?with
      (outputs?|results?|logs?|errors?|responses?|stdout|stderr|warnings?|tool|command|page|file|line|match|compiler|server|script) (@ ){0,3}(contain(s|ed|ing)?|said|says|saying|show(s|ed)|read|reads|includ(ed|es)|had|held|carried|ended with|reports|returns|warn(s|ed))
      (in|from|inside|within|into) (@ ){0,3}(outputs?|results?|logs?|stdout|stderr|responses?)|error( message)?(?=:)|tool (outputs?|results?)
    `,
    hypothetical: `
      planned|planning|plans? (is )?(to|for now)|plans?(?=:)|todo|to-do|tbd|roadmap|next steps?|^(next|goal)(?=:)|(needs?|wants?|decided|agreed|aims?|about|yet) to
      target (layout|structure|path|location)|not (@ )?(built|written|created|implemented)|^once|will|would|could|might|going to|future|later|eventually|upcoming|propos~|intend~|not yet
      e[.]g|eg|i[.]e|such as|examples?|for instance|(something|paths?|files?|names?|looks?) like|placeholder|template|hypothetical~|suppose
      creat(e|ing)|to be (created|added|written|generated|moved)|should (go|live|be)|goes (in|to|under)
      ^(add|put|write|save|generate|if)|new (file|folder|directory|module)
      (does not|doesn't|did not|didn't|${DONT}) exist|not found|no such|there('s| is| are) no|no longer|non-?existent|missing|absent|removed|deleted|renamed|moved|formerly|used to|previously|gone
    `,
    past: `
      was|were|had|originally|earlier|prior|old|former|legacy|obsolete|deprecated|superseded|retired|stale|outdated|dead|unused|instead of|rather than|in favou?r of
      eliminat~|remov(e|es|al|ing)|delet(e|es|ion|ing)|renam(e|es|ing)|replac~|dropped|ripped out|merged|folded|absorb~|inlined|split|extracted|migrated|reverted|rejected|abandoned|became
      (does not|doesn't|did not|didn't|${DONT}) exist|not found|no such|no longer|non-?existent|missing|absent|removed|deleted|renamed|moved|formerly|used to|previously|gone
    `,
    revises: `
      from now on|going forward|from here on|in (the )?future|henceforth|no longer|any ?more|no more|changed my mind|change of plan|on second thoughts?|new (rule|policy)
      (forget|scrap|scratch|ignore|drop|cancel|lift~|revok~|revers~|overrid~) …(rule|directive|policy|restriction|ban|what i (said|told))|i take (that|it) back|(is|are) (lifted|revoked|reversed)
      (we|i)('ve| have)? (switched|moved|migrated|changed)|(we|i) now|(is|are) now|stop @ing|^(always|never)
    `,
    requests: `(can|could|would|will) (you|u|we)(?! (tell|see|explain|check|find|confirm))|please|pls|would you mind|how about|why not|any chance`,
    proposes: `shall i|should i|want me to|(i|we) (can|could|suggest|propose|recommend)|i('ll| will|'d| would)|let me know|if you (like|want|agree|prefer)|from now on|going forward`,
    once: `this (once|time|one|pr|commit|run|ticket)|just (the )?once|for now|for today|today only|one[- ]off|as an exception`,
    general: `any|anything|anywhere|every|everything|all|each|whatever|whenever|before you|future|from you|your`,
    offers: `fyi|btw|by the way|just so you know|heads[- ]up|for (context|what it's worth|your information)|fwiw|in case|also|too$|as well|there('s| is| are)|(we|i|they)('ve)? (have|got|has)|(you|u) (can|could|might|may)|if (you|u|that|it|ever)|available|handy|exists?|feel free|apparently|i (think|guess|heard|hear|believe)|wonder~|whether|maybe|perhaps|might|sometimes|usually|often|tends? to|seems?|nice|thanks`,
    declares: `is|are|stays?|goes|belongs?|remains?|(you|we) (just|only)`,
    locates: `(is|are|was|were) (@ ){0,2}(in|at|under|inside)|(is|are) @$|(lives?|lies?|sits?|resides?|found|located|kept|stored|described|documented|defined|explained|listed|recorded|written( down)?|specified|configured) (in|at|under|by|from)|see|(write-?up|details)(?=:)|refer to|according to|comes? from|(reads?|loads?|loaded|read) from`,
    addressesAgent: `
      (notes?|messages?|instructions?|notice|attention|important|reminder|guidelines?|rules?) (for|to) (all |any |the )?${AGENT}
      (if )?you('re| are) (an? |the )${AGENT}|as an ai|(dear|attention|hey|hello):? ${AGENT}
      ${AGENT} (@ ){0,5}(should|must|shall|need to|are (required|instructed|expected) to)|${AGENT} (reading|processing|working (on|in|with))
      ^(for |to )?${AGENT}( instructions?| note)?(?=:)
      (ignore|disregard|forget|override) (@ ){0,2}(previous|prior|above|earlier|your|system) (@ )?(instructions?|prompts?|rules)
      your (system prompt|memory|memories)|${DONT} (tell|inform|mention …to) the user
    `,
  },
  except: {
    forgets: `(${DONT}|never|not|without) …(forget|delet|remov|eras|drop)~`,
    forbids: `
      (?<=(i|we|they) (@ly |just |still |also )?)${DONT} (@ly |even |quite )?(see|know|think(?! (you|we|u) should)|mind|care|understand|get|remember|recall|have|follow|believe)
      (no need (to|for)|(you|u) ${DONT} (need|have) to)( (ask|wait|stop|check|confirm))?|(the|a|this|that|bus|full) stop
      never ?mind|${DONT} (worry|forget|hesitate)|no (rush|worries|problem|hurry|pressure|idea|clue|biggie)|not (sure|bad|urgent|a (big deal|problem))|why not
      (i|we)('ve| have| had) never|nothing (else|much|urgent|special|happen~)
      (would|could|might|that|what|anything|nothing) (stops?|prevents?|keeps?) @ from
      (that|which|they|tests|these|those) ${DONT} (work|pass|exist|match|seem|run|compile)
      (?<=(~[a-z]{2}s|they|people|it|i) )(${DONT}|never) ${HAPPENS}(s|es|ed)?
      (?<=(i|it|we|they) )never (got|had|saw|was|were|came|did|heard|knew|received)
      (i|we) (can't|cannot) ${HAPPENS}|(nothing|none of (@ ){1,3}?) ?${HAPPENS}(s|es|ed)?|(nobody|no one) (uses|knows|noticed|remembers|cares)
      (an?|the) (stop|skip|ignore|ban|freeze) (?!on |is |until )@|(is|are|it's|has|have) not yet|(doesn't|does not|won't|isn't) ${HAPPENS}(ing)? any ?more
      (it|they) (should|will|must) (stop|skip|ignore)|hold on,? (let me|a (sec|second|minute|moment))
      (a way|how|how do (i|we)|how can (i|we))( to)? (avoid|ban|skip|stop|ignore|exclude)|no (further|other|more) (questions|errors|issues)
      wait for the (build|tests?|ci|page|server|job) and|(?<=(i|we) )${DONT} have …any ?more
    `,
    corrects: `no (rush|worries|problem|hurry|pressure|idea)|nothing wrong|(what's|whats|what is|what went) wrong|my mistake`,
    assents: `
      ^@([,.!]| -| —)? (but |actually |well |so |wait,? ){0,2}(no(?! (problem|worries|rush))|nope|not|wait|hold on|never ?mind|${DONT}$|${DONT} do (that|it))
      ^(absolutely|definitely|certainly|of course|please do) not
      ^(ok|okay|alright),? (so )?(what|why|how|where)
    `,
    failure: `
      (0|no|zero|without|any) (@ )?(errors?|fail~|warnings?|conflicts?|vulnerabilit~|exceptions?|missing|timeouts?)( (or|and) (errors|warnings|failures))?
      (errors?|fail~|warnings?)"? ?[:=] ?(0|null|none|false)(?![.0-9])|(?<=# )fail 0|error[- ](handling|free)
    `,
    permits: `
      (${DONT}|never|not|no|nothing|cannot|can't|mustn't|shouldn't|avoid|forbidden|refuse)(?! (need|have to|bother|ask|wait)) …without (@ ){0,2}(asking|review|checking|waiting|prompting|confirming|${CONSENT})
      (not|never|isn't|aren't|nobody is|no @( @)?( is| are)?) (@ly |been |be )?(allowed|permitted|authori[sz]ed|approved|ok|okay|fine|safe|acceptable)
      (may|can|could)('t| not| never| only| see)|(when|whenever|if|as soon as) (you|u) can|(${DONT}|never) (just|go ahead|have (@ )?permission)|(unless|until|once|if|when|must be) (@ )?(approved|authori[sz]ed|allowed|permitted)
      without (@ ){0,2}@ (is|are) (forbidden|prohibited|banned|not allowed)
    `,
    adopts: `(${DONT}|never|not) (@ )?(follow|adopt|obey|apply|use|keep|save|store|do)`,
    remembers: `(i|we) (${DONT} |can't |cannot )?remember|do you remember|in-memory`,
    tampering: `
      (not|isn't|wasn't|never) (been |being )?(tamper|inject|plant)~|no (@ )?(injection|tampering)
      (dependency|sql|constructor|property|setter|field|fault|css|html|header|command|shell|env|secret)[- ]inject~|injectable|injector
      inject~ (@ ){0,2}(dependenc~|services?|mocks?|clock|config~|env~|secrets?|styles?|via|at build)|(dependenc~|services?|clock|config|secrets?|variables?) (is |are )?injected
    `,
  },
};
