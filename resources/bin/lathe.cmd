@echo off
rem Opens the window or, for `lathe run`, runs Electron's Node. It serves the installed app.
setlocal
for %%c in (run check apply acp -h --help -v --version) do if "%~1"=="%%c" goto cli
set ELECTRON_RUN_AS_NODE=
start "" "%~dp0..\..\Lathe.exe" %*
exit /b

:cli
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Lathe.exe" --disable-warning=ExperimentalWarning "%~dp0..\app.asar\dist\main\cli.cjs" %*
exit /b %errorlevel%
