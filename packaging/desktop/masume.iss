; Inno Setup's recipe for the Windows installer. build.py defines Version, Folder and Icon.

[Setup]
AppName=Masume
AppVersion={#Version}
DefaultDirName={autopf}\Masume
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
SetupIconFile={#Icon}
UninstallDisplayIcon={app}\masume.exe
OutputBaseFilename=Masume-{#Version}-setup

[Languages]
Name: "en"; MessagesFile: "compiler:Default.isl"
Name: "ja"; MessagesFile: "compiler:Languages\Japanese.isl"

[Files]
Source: "{#Folder}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Masume"; Filename: "{app}\masume.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.masume"; ValueType: string; ValueData: "Masume.Map"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Masume.Map"; ValueType: string; ValueData: "Masume map"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Masume.Map\DefaultIcon"; ValueType: string; ValueData: "{app}\masume.exe,0"
Root: HKA; Subkey: "Software\Classes\Masume.Map\shell\open\command"; ValueType: string; ValueData: """{app}\masume.exe"" ""%1"""
