<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE markables SYSTEM "markables.dtd">
<markables xmlns="www.eml.org/NameSpaces/entity">
<markable id="markable_1" span="word_1..word_3" mmax_level="entity" information_status="new"/>
<markable id="markable_2" span="word_5..word_8" mmax_level="entity" information_status="new"/>
<markable id="markable_3" span="word_10..word_11" mmax_level="entity" information_status="mediated" mediated_type="bridging" bridged_from="markable_2" bridge_type="part"/>
</markables>
