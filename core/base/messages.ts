/**
 * `t('Accepted {0}.', name)` marks text that a person reads. It stays English until a front
 * passes a bundle to `useTranslations`. Text for the model is never translated.
 */
export { config as useTranslations, t } from '@vscode/l10n'
