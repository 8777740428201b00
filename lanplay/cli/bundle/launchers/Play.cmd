@echo off
rem Double-click this, and a window opens with lanplay in it.
pushd "%~dp0"
rem From inside a zip file, Windows runs this file without the others.
if not exist python\python.exe goto still_packed
call .\lanplay.cmd %*
rem The window would close before a message could be read.
if errorlevel 1 pause
exit /b

:still_packed
echo Unpack the zip file first: right-click it, and choose Extract All.
pause
exit /b 2
