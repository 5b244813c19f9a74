export { SCRIPT } from '../agents/guard-files';
