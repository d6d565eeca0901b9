CASE WHEN <cited>.scene IS NULL THEN 'the bible' ELSE
    toString(<cited>.told / 100000000) + '.' + toString(<cited>.told / 10000 % 10000) + ' (' + <cited>.scene + ')' END
