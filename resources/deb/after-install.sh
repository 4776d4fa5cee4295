#!/bin/sh
# In place of electron-builder's script, whose link to the bare executable would leave out `lathe run`.
app=/opt/Lathe
ln -sf "$app/resources/bin/lathe" /usr/bin/lathe

# Chromium's sandbox needs user namespaces, which Ubuntu grants by profile, or else its set-uid helper.
unshare --user true 2>/dev/null || chmod 4755 "$app/chrome-sandbox"
if apparmor_parser --skip-kernel-load --debug "$app/resources/apparmor-profile" >/dev/null 2>&1; then
  cp "$app/resources/apparmor-profile" /etc/apparmor.d/lathe
  apparmor_parser --replace /etc/apparmor.d/lathe || true
fi
