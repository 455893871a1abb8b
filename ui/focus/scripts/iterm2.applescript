on run {theVerb, theOwner, theId, theTitle}
	set {fieldEnd, recordEnd, theList} to {character id 31, character id 30, ""}
	tell application id "com.googlecode.iterm2"
		repeat with theWindow in (get every window)
			repeat with theTab in (get every tab of theWindow)
				repeat with theSession in (get every session of theTab)
					set theDevice to tty of theSession
					if theVerb is "list" then
						set theList to theList & theDevice & fieldEnd & theDevice & fieldEnd & (name of theSession) & recordEnd
					else if theDevice is theId then
						try -- A hot-key window cannot be minimised.
							set miniaturized of theWindow to false
						end try
						tell theSession to select
						tell theTab to select
						tell theWindow to select
						activate
						return
					end if
				end repeat
			end repeat
		end repeat
	end tell
	if theVerb is "raise" then error "The tab has closed."
	return theList
end run
