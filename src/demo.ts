// A bundle of its own, so that the extension loads the adapters only for the demo.
import { agentWith } from './agents/registry';

export const { pathsIn: demoIn, layOut: layOutDemo, env: demoEnv } = agentWith('demo').demo;
