<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="props" tilewidth="72" tileheight="64" tilecount="40" columns="8" objectalignment="bottom">
 <image source="props.png" width="576" height="320" />
 <tile id="0" type="oak">
  <properties>
   <property name="shadow" type="int" value="5" />
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="31" y="58" width="10" height="6" />
  </objectgroup>
 </tile>
 <tile id="1" type="dark_oak">
  <properties>
   <property name="shadow" type="int" value="5" />
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="31" y="58" width="10" height="6" />
  </objectgroup>
 </tile>
 <tile id="2" type="apple_tree">
  <properties>
   <property name="shadow" type="int" value="5" />
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="31" y="58" width="10" height="6" />
  </objectgroup>
 </tile>
 <tile id="3" type="cherry_tree">
  <properties>
   <property name="shadow" type="int" value="5" />
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="31" y="58" width="10" height="6" />
  </objectgroup>
 </tile>
 <tile id="4" type="maple">
  <properties>
   <property name="shadow" type="int" value="5" />
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="31" y="58" width="10" height="6" />
  </objectgroup>
 </tile>
 <tile id="5" type="sapling">
  <properties>
   <property name="shadow" type="int" value="5" />
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="31" y="58" width="10" height="6" />
  </objectgroup>
 </tile>
 <tile id="6" type="pine">
  <properties>
   <property name="shadow" type="int" value="5" />
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="31" y="58" width="10" height="6" />
  </objectgroup>
 </tile>
 <tile id="7" type="small_pine">
  <properties>
   <property name="shadow" type="int" value="5" />
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="31" y="58" width="10" height="6" />
  </objectgroup>
 </tile>
 <tile id="8" type="bush">
  <properties>
   <property name="shadow" type="int" value="2" />
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="28" y="57" width="16" height="7" />
  </objectgroup>
 </tile>
 <tile id="9" type="rose_bush">
  <properties>
   <property name="shadow" type="int" value="2" />
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="28" y="57" width="16" height="7" />
  </objectgroup>
 </tile>
 <tile id="10" type="cottage">
  <properties>
   <property name="shadow" type="int" value="3" />
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="5" y="38" width="62" height="26" />
  </objectgroup>
 </tile>
 <tile id="11" type="blue_cottage">
  <properties>
   <property name="shadow" type="int" value="3" />
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="9" y="38" width="54" height="26" />
  </objectgroup>
 </tile>
 <tile id="12" type="boulder">
  <properties>
   <property name="shadow" type="int" value="2" />
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="28" y="57" width="16" height="7" />
  </objectgroup>
 </tile>
 <tile id="13" type="rock" />
 <tile id="14" type="mushroom" />
 <tile id="15" type="toadstools" />
 <tile id="16" type="stump">
  <properties>
   <property name="shadow" type="int" value="2" />
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="31" y="58" width="10" height="6" />
  </objectgroup>
 </tile>
 <tile id="17" type="barrel">
  <properties>
   <property name="shadow" type="int" value="2" />
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="31" y="58" width="10" height="6" />
  </objectgroup>
 </tile>
 <tile id="18" type="sign">
  <properties>
   <property name="shadow" type="int" value="2" />
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="31" y="58" width="10" height="6" />
  </objectgroup>
 </tile>
 <tile id="19" type="pumpkin" />
 <tile id="20" type="lantern">
  <properties>
   <property name="shadow" type="int" value="2" />
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="31" y="58" width="10" height="6" />
  </objectgroup>
 </tile>
 <tile id="21" type="cabbage" />
 <tile id="22" type="sunflower" />
 <tile id="23" type="lily" />
 <tile id="24" type="lily_pad" />
 <tile id="25" type="reeds" />
 <tile id="26" type="tall_grass" />
 <tile id="27" type="fence">
  <properties>
   <property name="shadow" type="int" value="2" />
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="28" y="57" width="16" height="7" />
  </objectgroup>
 </tile>
 <tile id="28" type="well">
  <properties>
   <property name="shadow" type="int" value="2" />
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="25" y="52" width="22" height="12" />
  </objectgroup>
 </tile>
 <tile id="29" type="campfire_0">
  <animation>
   <frame tileid="29" duration="120" />
   <frame tileid="30" duration="120" />
   <frame tileid="31" duration="120" />
   <frame tileid="32" duration="120" />
  </animation>
  <properties>
   <property name="shadow" type="int" value="0" />
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="30" y="58" width="12" height="6" />
  </objectgroup>
 </tile>
 <tile id="30" type="campfire_1" />
 <tile id="31" type="campfire_2" />
 <tile id="32" type="campfire_3" />
</tileset>
