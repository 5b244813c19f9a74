// A bundle of its own, so that the SDK is loaded only for a dream.
export { fetchDream, listDreams } from './agents/managed-agents/fetching';
