/** OAuth 2's client credentials grant, or with `refresh_token` that grant. */
export interface OAuth2 {
  token_url: string;
  client_id: string;
  /** A public client, which signs in by a refresh token alone, has none. */
  client_secret?: string;
  refresh_token?: string;
  scope?: string;
  /** Where the id and the secret go. The default is `body`. */
  client_auth?: 'body' | 'basic';
  /** More fields of the token request, such as `audience`. */
  params?: Record<string, string>;
}

export interface LoginForm {
  /** The page that has the form. */
  url: string;
  /** What a person would type. The form's hidden fields are sent too. */
  fields: Record<string, string>;
}

/** How a worker signs in to a host. */
export type Auth = { oauth2: OAuth2 } | { form: LoginForm } | { hook: string };
