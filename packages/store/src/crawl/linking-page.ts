// SQL for the parts of a `LinkingPage`, in a query that has the page's row of `urls` as `u`.

/** The input that it descends from. */
export const SEED = `(select json_build_object('url', s.url, 'request', s.request, 'inSession', s.session is not null,
    'finalUrl', coalesce((select final_url from steadfetch.responses where run = s.run and seq = s.seq and accepted), s.url))
  from steadfetch.urls s where s.run = u.run and s.seq = u.seed)`;

/** The digest of the page that it was found on. */
export const FOUND_ON_DIGEST = '(select digest from steadfetch.responses where run = u.run and seq = u.found_on)';

/** All of them, where the query also has its row of `responses` as `p`. */
export const LINKING_PAGE = `u.url, coalesce(p.final_url, u.url) as "finalUrl", u.request, ${SEED} as seed,
  (select name from steadfetch.sessions where id = u.session) as session,
  coalesce(p.digest = ${FOUND_ON_DIGEST} and p.digest <> sha256(''), false) as "sameBody"`;
