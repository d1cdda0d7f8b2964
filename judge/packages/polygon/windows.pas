{ Stands in for the unit with which testlib.pas colours its messages on Windows. Its routines do nothing. }
unit windows;

interface

type
  THandle = System.THandle;
  DWORD = LongWord;

const
  STD_OUTPUT_HANDLE = DWORD(-11);
  STD_ERROR_HANDLE = DWORD(-12);

function GetStdHandle(stream: DWORD): THandle;
function SetConsoleTextAttribute(console: THandle; colour: Word): Boolean;

implementation

function GetStdHandle(stream: DWORD): THandle;
begin
  GetStdHandle := 0
end;

function SetConsoleTextAttribute(console: THandle; colour: Word): Boolean;
begin
  SetConsoleTextAttribute := True
end;

end.
