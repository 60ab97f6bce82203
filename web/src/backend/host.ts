// What the app asks of a back end. The server is one, and the engine in a worker is the other.
import type { Api, Failure, FailureCode, Method, Request, Response } from '../api/types';
import { message } from '../lib/format';
import type { Workspace } from '../state/workspace.svelte';

export interface Host {
  connect(): Channel;
  readonly workspace: Workspace;
}

/** A line to an engine. It never rejects: every failure is an answer. */
export interface Channel {
  send(request: Request): Promise<Response>;
  /** Gives up whatever it holds, even in the middle of a request. */
  close(): void;
}

export const failure = (code: FailureCode, message: string): Failure => ({ code, message, diagnostics: [] });

export class Refusal extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

export const failureOf = (error: unknown) =>
  error instanceof Refusal ? error.failure : failure('internal', message(error));

export async function ask<M extends Method>(channel: Channel, method: M, params: Api[M]['params']) {
  const response = await channel.send({ method, params });
  if ('error' in response) throw new Refusal(response.error);
  return response.ok as Api[M]['result'];
}
