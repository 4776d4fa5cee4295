/** The page that opens a pull request for a branch. Nothing for a remote that is no web host. */
export function pullRequestPage(remoteUrl: string, branch: string): string | undefined {
  const [, scpHost, scpPath] = /^(?:[^@/]+@)?([^:/]{2,}):(?!\/\/)\/?(.+)$/.exec(remoteUrl) ?? [];
  const url = URL.parse(scpHost ? `ssh://${scpHost}/${scpPath}` : remoteUrl);
  if (!url?.hostname) return undefined;
  // Any name and password in the address stay behind, and so does the port of SSH.
  const origin = url.protocol.startsWith('http') ? url.origin : `https://${url.hostname}`;
  const repository = origin + url.pathname.replace(/(\.git)?\/?$/, '');
  const name = encodeURIComponent(branch);
  if (url.hostname.includes('gitlab')) return `${repository}/-/merge_requests/new?merge_request[source_branch]=${name}`;
  if (url.hostname.includes('bitbucket')) return `${repository}/pull-requests/new?source=${name}`;
  return `${repository}/compare/${name.replaceAll('%2F', '/')}?expand=1`;
}
