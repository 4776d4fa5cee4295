#!/bin/sh
# In place of electron-builder's script, whose link to the bare executable would leave out `lathe run`.
app=/opt/Lathe
ln -sf "$app/resources/bin/lathe" /usr/bin/lathe
# If this fails, as while an image is built, `lathe` prints the command to run later.
"$app/resources/bin/allow-sandboxes" "$app/lathe" || true
