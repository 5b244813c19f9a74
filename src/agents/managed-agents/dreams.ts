// A bundle of its own, so that the SDK is loaded only for a dream.
import { adoptLocale } from '../../transcripts/thread-locale';

export { fetchDream, listDreams } from './fetching';

adoptLocale();
