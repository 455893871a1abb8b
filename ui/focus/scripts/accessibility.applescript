on run {theVerb, theOwner, theId, theTitle}
	set thePid to theOwner as integer
	set menuTitles to {}
	tell application "System Events"
		if not UI elements enabled then error number -25211
		tell (first application process whose unix id is thePid)
			-- Whatever the language, the Window menu is the one before Help.
			if theVerb is "list" then
				set windowTitles to name of every window
				try
					set menuTitles to name of every menu item of menu 1 of menu bar item -2 of menu bar 1
				end try
				return my describe("window", windowTitles) & my describe("menu", menuTitles)
			else if theId is "menu" then
				set frontmost to true
				click (last menu item of menu 1 of menu bar item -2 of menu bar 1 whose name is theTitle)
			else
				try
					set value of attribute "AXMinimized" of window theTitle to false
				end try
				perform action "AXRaise" of window theTitle
				set frontmost to true
			end if
		end tell
	end tell
	return
end run

-- A separator has no name.
on describe(theKind, theTitles)
	set theList to ""
	repeat with theItem in theTitles
		set theName to contents of theItem
		if theName is missing value then set theName to ""
		set theList to theList & theKind & (character id 31) & (character id 31) & theName & (character id 30)
	end repeat
	return theList
end describe
