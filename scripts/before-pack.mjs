/**
 * The empty home page of electron-builder.yml is there for the deb's check alone, and stays out of the app's manifest.
 * @param {import('electron-builder').AfterPackContext} context
 */
export default function beforePack({ packager }) {
  Object.assign(packager.info.config, { extraMetadata: undefined });
}
