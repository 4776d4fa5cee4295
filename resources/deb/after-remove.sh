#!/bin/sh
case $1 in
  remove | purge)
    apparmor_parser --remove /etc/apparmor.d/lathe 2>/dev/null
    rm -f /usr/bin/lathe /etc/apparmor.d/lathe
    ;;
esac
