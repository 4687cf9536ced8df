import { createContext, type ReactNode } from 'react';

/** The inbox's button for the open proposal. Only the inbox knows which bytes the operator has been shown. */
export const ApprovalButton = createContext<ReactNode>(null);
