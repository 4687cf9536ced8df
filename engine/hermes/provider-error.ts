const PROVIDER_TROUBLE =
  /^\W*(API call failed|Error code: \d{3}|Rate limit(ed| reached| exceeded)|Invalid API response|I apologize, but I encountered (an error|repeated errors))/i;

/** Whether the reply is the provider's error, passed on by Hermes. */
export function isProviderError(reply: string): boolean {
  return PROVIDER_TROUBLE.test(reply.slice(0, 200));
}

const NOT_REACHED =
  /^(HTTP \d{3}\b|Connection error|Request timed out|No (LLM|inference) provider configured)/;

/** Whether the error with which Hermes failed a run is the provider's. A reply could begin so too, and mean another server. */
export function isProviderFailure(error: string): boolean {
  return isProviderError(error) || NOT_REACHED.test(error);
}
