// A bundle of its own, so that the SDK is loaded only for a dream.
import { useSharedLocale } from '../../transcripts/thread-locale';

export { fetchDream, listDreams } from './fetching';

useSharedLocale();
