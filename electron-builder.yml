appId: app.lathe.desktop
artifactName: lathe-${version}-${os}-${arch}.${ext}
directories:
  output: release
  buildResources: resources/icons
icon: resources/icons/icon.png
publish: null
# node-pty uses Node-API, so its prebuilt binary loads in Electron as it is.
npmRebuild: false
electronLanguages: [en-US, en]

files:
  - dist/{main,preload,renderer}/**
  - '!node_modules/node-pty/{deps,node-addon-api,scripts,src,third_party,typings}/**'
  - '!node_modules/node-pty/prebuilds/!(${platform}-${arch})/**'
  - '!node_modules/node-pty/**/*.{map,pdb,test.js}'
asarUnpack:
  - node_modules/node-pty/**
  - node_modules/@vscode/ripgrep*/**
  - node_modules/{typescript,typescript-6,typescript-language-server}/**
  - node_modules/@typescript/**
extraResources:
  - from: resources
    to: .
    filter: [bin/*, crush.schema.json]
  # electron-builder leaves out every .d.ts file, but TypeScript's own library is made of them.
  - from: node_modules
    to: app.asar.unpacked/node_modules
    filter: ['typescript-6/lib/lib*.d.ts', '@typescript/typescript-*/lib/lib*.d.ts']

electronFuses:
  # `lathe run` and typescript-language-server run on Electron's Node.
  runAsNode: true
  # Switching this off would also switch off NODE_EXTRA_CA_CERTS, which company proxies need.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true

linux:
  target: [AppImage, deb, tar.gz]
  executableName: lathe
  syncDesktopName: true
  # Desktops do not look for icons of 1024 pixels.
  icon: resources/icons/icon.svg
  category: Development
  synopsis: A desktop coding agent
  maintainer: The Lathe authors
appImage:
  # By default its menu entry would always switch Chromium's sandbox off.
  executableArgs: []
# electron-builder wants a home page for the deb, and is content with an empty one.
extraMetadata:
  homepage: ''
beforePack: scripts/before-pack.mjs
deb:
  packageCategory: devel
  # Its own list lacks ALSA and GBM, without which Electron does not start.
  depends: [libgtk-3-0, libnss3, libasound2, libgbm1, libnotify4, libsecret-1-0, xdg-utils]
  recommends: [bubblewrap, git]
  afterInstall: resources/deb/after-install.sh
  afterRemove: resources/deb/after-remove.sh
mac:
  target: dmg
  category: public.app-category.developer-tools
win:
  target: nsis
nsis:
  oneClick: false
  allowToChangeInstallationDirectory: true
