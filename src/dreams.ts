// A bundle of its own, so that the SDK is loaded only for a dream.
import { adoptLocale } from './editor/worker/thread-locale';

export { fetchDream, listDreams } from './agents/managed-agents/fetching';

adoptLocale();
