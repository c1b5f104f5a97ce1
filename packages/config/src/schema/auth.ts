import type { Auth } from '@steadfetch/core';
import type { z } from 'zod';
import { choice, named, optional, section, text } from './fields.ts';
import { endpointProblem, hasVariable, hookNameProblem, variableProblem } from './values.ts';

const PASSWORD_FIELD = /pass|pwd|secret/i;
const STORED = 'holds a secret, which would be stored; put it in the environment and write "${NAME}" in its place';

const secret = (): z.ZodString => text((value) => variableProblem(value) ?? (hasVariable(value) ? undefined : STORED));

export function authSchema(): z.ZodType<Auth> {
  const values = named(undefined, text(variableProblem, 0));
  const oauth2 = section({
    token_url: text(endpointProblem).describe('The token endpoint.'),
    client_id: text(variableProblem).describe("The client's id. It may use `${NAME}`."),
    ...optional({
      client_secret: secret().describe("The client's secret, as `${NAME}`."),
      refresh_token: secret().describe('A refresh token, as `${NAME}`. With it, that grant is used.'),
      scope: text(variableProblem).describe('The scopes to ask for, with spaces between them.'),
      client_auth: choice('body', 'basic').describe(
        "Whether the id and the secret go in the request's body or in a Basic header. By default they go in the body, unless the server asks for Basic.",
      ),
      params: values.describe('More fields of the token request, such as `audience`.'),
    }),
  }).refine(({ client_secret, refresh_token }) => client_secret || refresh_token, {
    error: 'must have client_secret, refresh_token or both',
  });
  const form = section({
    url: text(endpointProblem).describe('The page that has the form.'),
    fields: values
      .superRefine((fields, context) => {
        if (Object.keys(fields).length === 0)
          context.addIssue({ code: 'custom', message: 'is empty; give the fields to fill in, by their names' });
        for (const [name, value] of Object.entries(fields)) {
          if (PASSWORD_FIELD.test(name) && value && !hasVariable(value))
            context.addIssue({ code: 'custom', path: [name], message: STORED });
        }
      })
      .describe('What to fill in, by the names of the fields. Give a password as `${NAME}`. Hidden fields are kept.'),
  });
  return section(
    optional({
      oauth2: oauth2.describe("Gets a bearer token by OAuth 2's client credentials grant, or by a refresh token."),
      form: form.describe('Fills in a login form, and keeps its cookies.'),
      hook: text(hookNameProblem).describe('The name of a hook that gets `{ host }` and returns the headers to send.'),
    }),
  ).refine((auth): auth is Auth => Object.keys(auth).length === 1, {
    error: 'must have exactly one of oauth2, form and hook',
  }) as z.ZodType<Auth>;
}
