import type { Store } from '../audit/report';
import { nearlyFullNotice } from '../rules/not-loaded';
import { plain } from './text';

export function indexSizeLines({ index }: Store): string[] {
  const notice = nearlyFullNotice(index);
  return notice === undefined ? [] : [plain(notice)];
}
