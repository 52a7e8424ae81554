/** Something that is wrong at one line. */
export interface Complaint {
  line: number;
  message: string;
  isWarning: boolean;
}

/** The lines of a message that are `file:line: cause`, the form that the tools give to editors. */
export function complaintsIn(message: string, file: string): Complaint[] {
  const found = [...message.matchAll(/^(?:guest fault: )?([\w.]+):(\d+): (.+)$/gm)];
  return found
    .filter(([, name]) => name === file)
    .map(([, , line, cause = ""]) => ({
      line: Number(line),
      message: cause,
      isWarning: cause.startsWith("warning"),
    }));
}
