import { CODE_OPTION, isInterpreter, programName, programPlaces, scriptOf } from '../../../steps/programs.ts';

/** What a command makes of a word: `data`, `code` in some language, or the `program` to run. */
export type WordRole = 'data' | 'code' | 'program';

/** They join their arguments into a command line, or read them as variable names, which bash evaluates. */
const ALL_CODE = new Set(
  `eval trap alias let declare typeset local export readonly read unset set mapfile readarray getopts
   su runuser watch parallel script at batch tmux screen expect cmd bc dc ed ex vi vim gdb`.split(/\s+/),
);

/** The first operand is a program in the tool's own language. */
const FIRST_OPERAND_CODE = /^(?:[gmn]?awk|g?sed|jq|yq|printf)$/;
/** After the first operand (a host, a database) all is code. */
const LATER_OPERANDS_CODE = /^(?:ssh|mosh|sqlite3|duckdb)$/;
const SQL_CLIENT = /^(?:psql|mysql|mariadb|mongosh|mongo|clickhouse-client|redis-cli)$/;

/** Options of everyday programs whose value is run. */
const RUN_OPTIONS: Record<string, RegExp> = {
  git: /^(-c|--exec|--upload-pack|--receive-pack|--extcmd)$/,
  tar: /^(-I|--to-command|--use-compress-program|--checkpoint-action)$/,
  rsync: /^(-e|--rsh|--rsync-path)$/,
  scp: /^-[oS]$/,
  ssh: /^-[oF]$/,
  env: /^(-S|--split-string)$/,
  flock: /^(-c|--command)$/,
  npx: /^(-c|--call)$/,
};

const VALUED = /^(-[vFpilJ]|--arg|--argjson|-separator|-cmd)$/;

/** Environment variables that decide what runs. */
export const STEERING_VARIABLE =
  /^(?:\w*PATH|IFS|ENV|BASH\w*|SHELL\w*|PS\d|PROMPT_COMMAND|LD_\w+|DYLD_\w+|PYTHON\w+|NODE_OPTIONS|PERL5\w+|RUBYOPT|GIT_\w+|\w*(?:PAGER|EDITOR|COMMAND|CMD|ASKPASS)|VISUAL|HOME)$/;

function operandPlaces(argv: string[]): number[] {
  const own = programName(argv[0] ?? '').endsWith('sed') ? /^$/ : VALUED;
  const places: number[] = [];
  for (let at = 1; at < argv.length; at++) {
    const word = argv[at] ?? '';
    if (own.test(word)) at += word.startsWith('--arg') ? 2 : 1;
    else if (!word.startsWith('-')) places.push(at);
  }
  return places;
}

function roleForInterpreter(argv: string[], index: number): WordRole {
  const script = scriptOf(argv);
  if (script && index === script.at) return script.inline ? 'code' : 'program';
  if (!script || index < script.at) return 'code';
  if (!script.inline) return 'data';
  const evaluates = /\b(eval|exec|system)\b/.test(argv[script.at] ?? '');
  return evaluates || CODE_OPTION.test(argv[index - 1] ?? '') ? 'code' : 'data';
}

/** The role of `argv[index]` for the program at `argv[0]`. */
function roleFor(argv: string[], index: number): WordRole {
  const name = programName(argv[0] ?? '');
  const [before = '', word = ''] = [argv[index - 1], argv[index]];
  const option = word.startsWith('--') ? word.replace(/=.*/s, '') : before;
  if (isInterpreter(name)) return roleForInterpreter(argv, index);
  if (ALL_CODE.has(name) || (Object.hasOwn(RUN_OPTIONS, name) && RUN_OPTIONS[name]?.test(option)))
    return 'code';
  if (name === 'env' && STEERING_VARIABLE.test(word.replace(/=.*/s, '')) && word.includes('=')) return 'code';
  if (/^(test|\[|printf)$/.test(name) && before === '-v') return 'code';
  const isCodeOption = CODE_OPTION.test(option) || /^(-f|-cmd|--(expression|execute|query))$/.test(option);
  if (SQL_CLIENT.test(name)) return isCodeOption ? 'code' : 'data';
  const first = operandPlaces(argv)[0] ?? argv.length;
  if (FIRST_OPERAND_CODE.test(name)) return isCodeOption || index === first ? 'code' : 'data';
  if (LATER_OPERANDS_CODE.test(name)) return isCodeOption || index > first ? 'code' : 'data';
  return 'data';
}

/** `docker run image sh -c …` hands over code as surely as `sh -c …` does, so any such pair counts. */
function readersOf(argv: string[]): number[] {
  const inline = argv.flatMap((word, at) =>
    isInterpreter(word) && word !== '.' && scriptOf(argv.slice(at))?.inline ? [at] : [],
  );
  return [...programPlaces(argv), ...inline];
}

export function wordRoleOf(argv: string[], index: number): WordRole {
  if (programPlaces(argv).includes(index)) return 'program';
  const roles = readersOf(argv)
    .filter((at) => at < index)
    .map((at) => roleFor(argv.slice(at), index - at));
  return roles.find((role) => role !== 'data') ?? 'data';
}

/** Whether the command runs its standard input, or splits it into arguments. */
export function runsItsInput(argv: string[]): boolean {
  return argv.some((word, at) => {
    const name = programName(word);
    if (isInterpreter(name) && (at === 0 || name !== '.')) return scriptOf(argv.slice(at)) === null;
    if (!programPlaces(argv).includes(at)) return false;
    return (
      ALL_CODE.has(name) ||
      SQL_CLIENT.test(name) ||
      LATER_OPERANDS_CODE.test(name) ||
      /^(xargs|crontab)$/.test(name)
    );
  });
}
