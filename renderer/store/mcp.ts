import { useEffect } from 'react';
import { create } from 'zustand';
import type { McpServerStatus } from '#shared/mcp.ts';
import { invoke, on } from './ipc.ts';
import { toastError } from './layout.ts';

const useMcp = create<{ servers?: McpServerStatus[] }>(() => ({}));

/** Absent until the first answer. */
export function useMcpServers(): McpServerStatus[] | undefined {
  useEffect(() => {
    const show = (servers: McpServerStatus[]) => useMcp.setState({ servers });
    invoke('mcp.status').then(show, toastError);
    return on('mcp.changed', show);
  }, []);
  return useMcp(({ servers }) => servers);
}
