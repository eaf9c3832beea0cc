; This is the NSIS recipe of the Windows installer. installer.py defines what is in capitals.
; It installs for one user, so it needs no administrator, and it removes only the files that it brought.

Unicode true
!ifdef TARGET
  Target ${TARGET}
!endif
!include MUI2.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Masume"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\masume.exe"

Name "Masume"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Masume"
RequestExecutionLevel user
ManifestDPIAware true
BrandingText "Masume ${VERSION}"

!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Japanese

LangString MapKind ${LANG_ENGLISH} "Masume map"
LangString MapKind ${LANG_JAPANESE} "Masume のマップ"
LangString CloseFirst ${LANG_ENGLISH} "Masume is running. Close it, and then try again."
LangString CloseFirst ${LANG_JAPANESE} "Masume が起動しています。終了してから、もう一度お試しください。"

; Windows lets nobody write to a program that is running.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(CloseFirst)" /SD IDCANCEL IDCANCEL`
      SetErrorLevel 1
      Quit
    ${EndIf}
  ${Loop}
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro WaitUntilClosed masume.exe
  !insertmacro WaitUntilClosed masume-cli.exe
  ${If} ${FileExists} "$INSTDIR\uninstall.exe"
    ExecWait '"$INSTDIR\uninstall.exe" /S _?=$INSTDIR'
  ${EndIf}
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Masume.lnk" "$INSTDIR\masume.exe"
  WriteRegStr HKCU "Software\Classes\.masume" "" "Masume.Map"
  WriteRegStr HKCU "Software\Classes\Masume.Map" "" "$(MapKind)"
  WriteRegStr HKCU "Software\Classes\Masume.Map\DefaultIcon" "" "$INSTDIR\masume.exe,0"
  WriteRegStr HKCU "Software\Classes\Masume.Map\shell\open\command" "" '"$INSTDIR\masume.exe" "%1"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Masume"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\masume.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  !insertmacro AnnounceFileTypes
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed masume.exe
  !insertmacro WaitUntilClosed masume-cli.exe
  SetOutPath "$TEMP"
  !include /CHARSET=UTF8 "${REMOVALS}"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Masume.lnk"
  DeleteRegKey HKCU "Software\Classes\.masume"
  DeleteRegKey HKCU "Software\Classes\Masume.Map"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  !insertmacro AnnounceFileTypes
SectionEnd
