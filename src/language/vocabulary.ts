// Memory is mostly kept in English, whatever the user speaks, so only English has these lists.

/** Words that a note commonly swaps for each other. Each group is matched as one term. */
export const SYNONYMS: readonly string[] = [
  'change edit modify alter touch rewrite tweak amend',
  'delete remove erase wipe purge prune clear drop destroy strip discard',
  'ask approve approval permission confirm confirmation consent signoff authorize authorise',
  'fail failure break broke broken error crash',
  'create generate regenerate',
  'run ran execute invoke launch',
  'write wrote written',
  'build built',
  'send sent',
  'keep kept retain preserve',
  'lose lost loss',
  'hide hid hidden',
  'show shown display',
  'manual manually hand',
  'production prod',
  'deploy deployment release ship publish',
  'database db',
  'repository repo',
  'directory folder dir',
  'dependency dep package library lib',
  'configuration config setting',
  'documentation doc',
  'environment env',
  'infrastructure infra',
  'authentication auth',
  'development dev',
  'information info',
  'maximum max',
  'temporary temp tmp',
  'upgrade bump update',
  'secret credential password',
  'customer client',
  'child children kid',
  'provide supply',
  'old past previous former',
  'real actual genuine',
  'invent fabricate',
  'mail email',
  'image picture photo',
  'summary summarize summarise recap',
  'second sec',
  'minute min',
  'argument arg parameter param',
  'specification spec',
  'application app',
  'message msg',
  'two 2',
  'three 3',
  'four 4',
  'five 5',
  'six 6',
  'seven 7',
  'eight 8',
  'nine 9',
  'ten 10',
];

/** Words so common in talk about code that sharing one says little. */
export const GENERIC = `use run change make add get set put go do call work file code project repository thing way
  time new need want keep take give try start stop ask check look see find create write read show fail task
  wait first next one part place case user continue proceed contain output command tool result
  explicit owner prefer standing skip refuse reject refrain ignore allow let happen last yes ok pls`;

/** The scaffolding of a note, which says nothing of its subject. */
export const SCAFFOLDING = `why how apply note rule remember explicitly always never ever instead please
  honestly really actually basically whenever yeah yep nope hey oh ugh btw fyi thanks said says told avoid forbidden prohibited claude md http https www com`;
