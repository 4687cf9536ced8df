/** An HTTP status is kept: 401 and 503 are different failures. */
const STATUS = /(?:http(?:\/[\d.]+)?|status(?: code)?|error|code)\W{0,3}$/i;

const VARYING: [RegExp, string][] = [
  [/\b([a-z][a-z0-9+]*:\/\/[^\s/'"]+)[^\s'"]*/gi, '$1'],
  [/[\w.+-]+@[\w-]+\.[\w.-]+/g, '<address>'],
  [/(?<![\w:/\\.~-])(?!HTTP\/)(?:[a-z]:|[\w.~-]*)(?:[/\\][\p{L}\d_.@+~-]+)+[/\\]?/giu, '<path>'],
  [/(?<![\w/.-])[\p{L}\d_-]{2,}\.[a-z][a-z\d]{1,3}(?![\w.(-])/gu, '<path>'],
  [/\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi, '<id>'],
  [/\b(?=\w*\d)(?=\w*[a-z])\w{6,}\b/gi, '<id>'],
];

/** An error message with its ids, paths and numbers set aside, and anything that it quotes from the request. */
export function errorPattern(message: string, request: string): string {
  const asked = request.toLowerCase();
  const unquoted = message.replace(
    /(?<!\w)(['"`])([^'"`]{2,80})\1/g,
    (whole, quote: string, inner: string) =>
      asked.includes(inner.toLowerCase()) ? `${quote}…${quote}` : whole,
  );
  return VARYING.reduce((text, [pattern, stand]) => text.replace(pattern, stand), unquoted).replace(
    /\d+(?:[.,:-]\d+)*/g,
    (number, at: number, text: string) =>
      /^[45]\d\d$/.test(number) && STATUS.test(text.slice(0, at)) ? number : '<n>',
  );
}
