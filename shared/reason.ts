import { z } from 'zod';

/** Why something was judged, chosen or refused: a stable code for programs and a sentence for people. */
export const Reason = z.object({ code: z.string(), detail: z.string() });
export type Reason = z.infer<typeof Reason>;

/** A file that could not be used, and the cause. The rest of the desk carries on without it. */
export const Problem = z.object({ file: z.string(), message: z.string() });
export type Problem = z.infer<typeof Problem>;

/** A problem in one line that names its file once. */
export function describeProblem({ file, message }: Problem): string {
  return message.includes(file) ? message : `${file}: ${message}`;
}

/** Whether a problem lies within one skill, and so casts no doubt on the rest of what the desk shows. */
export function concernsOneSkill({ file }: Problem, home: string): boolean {
  const within = file.startsWith(home) ? file.slice(home.length) : file;
  return /^[/\\]?skills[/\\].|\.md$/i.test(within);
}

/** An expected "no", with a message fit to show the operator as it is. */
export class Refusal extends Error {
  readonly code: string;
  /** The command or flag that helps. Only a terminal shows it, so the message must do without. */
  readonly hint: string | undefined;

  constructor(code: string, message: string, hint?: string) {
    super(message);
    this.name = 'Refusal';
    this.code = code;
    this.hint = hint;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
