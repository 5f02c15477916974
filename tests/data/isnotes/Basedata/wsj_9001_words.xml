<?xml version="1.0" encoding="UTF-8"?>
<words>
<word id="word_1">Ann</word>
<word id="word_2">'s</word>
<word id="word_3">son</word>
<word id="word_4">rented</word>
<word id="word_5">a</word>
<word id="word_6">house</word>
<word id="word_7">in</word>
<word id="word_8">Leeds</word>
<word id="word_9">.</word>
<word id="word_10">The</word>
<word id="word_11">roof</word>
<word id="word_12">worried</word>
<word id="word_13">her</word>
<word id="word_14">.</word>
</words>
