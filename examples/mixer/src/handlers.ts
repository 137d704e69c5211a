import { bridge } from 'mixer-bridge';

type Args = Record<string, unknown>;

export async function callTool(name: string, args: Args) {
  switch (name) {
    case 'mixer':
      return mix(args);
    case 'transport':
      return bridge.send(`transport_${args.action}`, args);
    default:
      throw new Error(`Unknown tool ${name}`);
  }
}

function mix({ action, track, gain, band, fadeSeconds, curve }: Args) {
  switch (action) {
    case 'mute':
    case 'solo':
      return bridge.send('set_state', { track, state: action });
    case 'set_gain':
      return bridge.send('set_gain', { track, gain, fadeSeconds, curve });
    case 'set_eq':
      return bridge.send('set_eq', { track, band });
    default:
      throw new Error(`Unknown action ${action}`);
  }
}
