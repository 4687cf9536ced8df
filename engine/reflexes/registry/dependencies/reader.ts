/** A script whose text is being read for the other files that it runs. */
export interface Script {
  /** Null for a step's own command. */
  path: string | null;
  text: string;
  /** The text is a program that stands inside that file, as after `node -e`. */
  inline?: boolean;
}

export type Language = 'shell' | 'python' | 'node';

/** What a language's reader is given. Nothing is run, so where a script could go either way, both ways are followed. */
export interface Reader {
  /** The folders that a relative path may start from. A reader adds those that its script moves to. */
  folders: Set<string>;
  /** Where Python may look for a module, besides those and the importing script's own folder. */
  moduleFolders: Set<string>;
  /** Each value that a shell variable may have. */
  variables: Map<string, string[]>;
  /** Binds and reads each of these that is a file, and says whether any is. */
  follow(paths: string[], language?: Language): boolean;
  /** The same for names that may be mere data, so only for those that are scripts. */
  followScripts(paths: string[]): void;
  /** Notes files that the script writes. */
  writes(paths: string[]): void;
  read(script: Script, language: Language): void;
  /** Notes something that the script runs, and that reading cannot name. */
  cannotRead(script: Script, what: string): void;
}
