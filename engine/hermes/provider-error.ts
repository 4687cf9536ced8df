const PROVIDER_TROUBLE =
  /^\W*(API call failed|Error code: \d{3}|Rate limit(ed| reached| exceeded)|Invalid API response|I apologize, but I encountered (an error|repeated errors))/i;

/** Whether the reply is the provider's error, passed on by Hermes. */
export function isProviderError(reply: string): boolean {
  return PROVIDER_TROUBLE.test(reply.slice(0, 200));
}
