@echo off
rem Starts lanplay with the Python in this folder, wherever the folder is.
setlocal DisableDelayedExpansion
rem What is set for another Python on this laptop must not reach this one.
set PYTHONHOME=
set PYTHONPATH=
set PYTHONNOUSERSITE=1
"%~dp0python\python.exe" -P -m lanplay %*
exit /b %errorlevel%
