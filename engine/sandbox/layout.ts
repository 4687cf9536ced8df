/** `overlay` and `copy` are bubblewrap's, on Linux; `seatbelt` is macOS's, and works on a copy too. */
export type SandboxKind = 'overlay' | 'copy' | 'seatbelt';

/** A throw-away view of one real folder. */
export interface View {
  real: string;
  /** Holds what was written: an overlay's upper layer, or a whole copy. */
  store: string;
}

/** What a sandbox consists of, with every link resolved. */
export interface SandboxLayout {
  kind: SandboxKind;
  views: View[];
  readOnly: string[];
  hidden: string[];
  network: boolean;
  /** The folders of the PATH. */
  path: string[];
  realHome: string;
  /** Empty stand-ins for the home folder and the temporary folder. */
  home: string;
  temp: string;
}
