import { t } from '@vscode/l10n';
import type { Loading } from './loading';

export function loadingLabel(loading: Loading): string {
  switch (loading) {
    case 'always':
      return t('loaded in every session');
    case 'for-some-paths':
      return t('loaded for some paths');
    case 'index-line':
      return t('index line loaded, read on demand');
    case 'on-demand':
      return t('read on demand');
    case 'cut-off':
      return t('not loaded: past the limit');
    case 'unlisted':
      return t('not loaded: no loaded index line links to it');
  }
}
