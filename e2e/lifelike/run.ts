import type { Dice } from '../support/dice.ts';

/** A call with Hermes's raw result text. */
export interface Call {
  tool: string;
  args: Record<string, unknown>;
  result: string;
}

/** A command, what it prints, and its exit code if that is not 0. */
export type Shell = [command: string, output: string, code?: number];

const CRON_NOTICE =
  '[IMPORTANT: You are running as a scheduled cron job. DELIVERY: Your final response will be automatically delivered to the user — do NOT use send_message or try to deliver the output yourself. Just produce your report/output as your final response and the system handles the rest. SILENT: If there is genuinely nothing new to report, respond with exactly "[SILENT]" (nothing else) to suppress delivery. Never combine [SILENT] with content — either report your findings normally, or say [SILENT] and nothing more.]';
const SCRIPT_OUTPUT =
  '## Script Output\nThe following data was collected by a pre-run script. Use it as context for your analysis.';
const SCRIPT_ERROR = '## Script Error\nThe data-collection script failed. Report this to the user.';

export interface Occasion<News extends string> {
  at: Date;
  prompt: string;
  /** How many times the prompt has been edited. */
  edits: number;
  /** What is wrong or new this time; null on a routine run. */
  news: News | null;
  workdir: string;
}

/** One firing of a cron job, by a model that never does a thing quite the same way twice. */
export class Run<News extends string = string> {
  readonly occasion: Occasion<News>;
  readonly calls: Call[] = [];
  /** Null while the provider is down. */
  reply: string | null = null;
  /** What any answer that is delivered must state. */
  facts: string[] = [];
  #input = '';
  readonly #dice: Dice;

  constructor(occasion: Occasion<News>, dice: Dice) {
    this.occasion = occasion;
    this.#dice = dice;
  }

  /** The user message, as Hermes wraps it. */
  get message(): string {
    return `${CRON_NOTICE}\n\n${this.#input}${this.occasion.prompt}`;
  }

  /** What the job's own script printed before the model was asked. */
  script(output: string, code = 0): void {
    const [heading, text] =
      code === 0
        ? [SCRIPT_OUTPUT, output]
        : [SCRIPT_ERROR, `Script exited with code ${code}\nstderr:\n${output}`];
    this.#input = `${heading}\n\n\`\`\`\n${text}\n\`\`\`\n\n`;
  }

  tool(tool: string, args: Call['args'], result: object): void {
    this.calls.push({ tool, args, result: JSON.stringify(result) });
  }

  /** With or without a timeout, `2>&1`, or a change to the folder that it is in already. */
  shell(...[plain, output, code = 0]: Shell): void {
    const dice = this.#dice;
    const { workdir } = this.occasion;
    const command = `${dice.chance(0.12) ? `cd ${workdir} && ` : ''}${plain}${dice.chance(0.2) ? ' 2>&1' : ''}`;
    const timeout = dice.favourite([undefined, 60, 30, 120]);
    const args = { command, ...(timeout && { timeout }), ...(dice.chance(0.05) && { workdir }) };
    this.tool('terminal', args, { output, exit_code: code, error: null });
  }

  /** As two calls, or as one with `&&`. The second is not run if the first fails. */
  both(first: Shell, second: Shell): void {
    if (first[2]) return this.shell(...first);
    if (this.#dice.chance(0.3)) {
      const output = [first[1], second[1]].filter(Boolean).join('\n');
      return this.shell(`${first[0]} && ${second[0]}`, output, second[2]);
    }
    this.shell(...first);
    this.shell(...second);
  }

  mayLoadSkill(name: string, probability: number): void {
    if (!this.#dice.chance(probability)) return;
    this.tool('skill_view', { name }, { success: true, name, content: skillText(name), linked_files: null });
  }

  /** Looks around, to no purpose. */
  mayDig(probability: number, looks: Shell[]): void {
    const dice = this.#dice;
    if (!dice.chance(probability)) return;
    for (const look of dice.shuffled(looks).slice(0, dice.between(1, looks.length))) this.shell(...look);
  }

  /** The reply is these parts in turn, and of a list one member, the earlier the likelier. */
  say(facts: (string | number)[], ...parts: (string | string[])[]): void {
    this.facts = facts.map(String);
    this.reply = parts.map((part) => (Array.isArray(part) ? this.#dice.favourite(part) : part)).join('');
  }

  /** Now and then it gives its reason first, which Hermes does not deliver either. */
  staySilent(reason: string): void {
    this.reply = this.#dice.chance(0.06) ? `${reason}\n\n[SILENT]` : '[SILENT]';
  }
}

export function skillText(name: string): string {
  return `---\nname: ${name}\ndescription: Notes on ${name}.\n---\n\n# ${name}\n\nRun the command that the job names, and report briefly.\n`;
}
