<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="ground" tilewidth="16" tileheight="16" tilecount="96" columns="8">
 <image source="ground.png" width="128" height="192" />
 <tile id="0" type="grass_0" />
 <tile id="1" type="grass_1" />
 <tile id="2" type="grass_2" />
 <tile id="3" type="grass_3" />
 <tile id="4" type="grass_4" />
 <tile id="5" type="grass_5" />
 <tile id="6" type="flowers_0" />
 <tile id="7" type="flowers_1" />
 <tile id="8" type="flowers_2" />
 <tile id="9" type="flowers_3" />
 <tile id="10" type="path_0" />
 <tile id="11" type="path_1" />
 <tile id="12" type="path_2" />
 <tile id="13" type="path_3" />
 <tile id="14" type="path_4" />
 <tile id="15" type="path_5" />
 <tile id="16" type="path_6" />
 <tile id="17" type="path_7" />
 <tile id="18" type="path_8" />
 <tile id="19" type="path_9" />
 <tile id="20" type="path_10" />
 <tile id="21" type="path_11" />
 <tile id="22" type="path_12" />
 <tile id="23" type="path_13" />
 <tile id="24" type="path_14" />
 <tile id="25" type="path_15" />
 <tile id="26" type="water_0_0">
  <animation>
   <frame tileid="26" duration="250" />
   <frame tileid="27" duration="250" />
   <frame tileid="28" duration="250" />
   <frame tileid="29" duration="250" />
  </animation>
 </tile>
 <tile id="27" type="water_0_1" />
 <tile id="28" type="water_0_2" />
 <tile id="29" type="water_0_3" />
 <tile id="30" type="water_1_0">
  <animation>
   <frame tileid="30" duration="250" />
   <frame tileid="31" duration="250" />
   <frame tileid="32" duration="250" />
   <frame tileid="33" duration="250" />
  </animation>
  <properties>
   <property name="wet" type="int" value="1" />
  </properties>
 </tile>
 <tile id="31" type="water_1_1" />
 <tile id="32" type="water_1_2" />
 <tile id="33" type="water_1_3" />
 <tile id="34" type="water_2_0">
  <animation>
   <frame tileid="34" duration="250" />
   <frame tileid="35" duration="250" />
   <frame tileid="36" duration="250" />
   <frame tileid="37" duration="250" />
  </animation>
  <properties>
   <property name="wet" type="int" value="2" />
  </properties>
 </tile>
 <tile id="35" type="water_2_1" />
 <tile id="36" type="water_2_2" />
 <tile id="37" type="water_2_3" />
 <tile id="38" type="water_3_0">
  <animation>
   <frame tileid="38" duration="250" />
   <frame tileid="39" duration="250" />
   <frame tileid="40" duration="250" />
   <frame tileid="41" duration="250" />
  </animation>
  <properties>
   <property name="wet" type="int" value="3" />
  </properties>
 </tile>
 <tile id="39" type="water_3_1" />
 <tile id="40" type="water_3_2" />
 <tile id="41" type="water_3_3" />
 <tile id="42" type="water_4_0">
  <animation>
   <frame tileid="42" duration="250" />
   <frame tileid="43" duration="250" />
   <frame tileid="44" duration="250" />
   <frame tileid="45" duration="250" />
  </animation>
  <properties>
   <property name="wet" type="int" value="4" />
  </properties>
 </tile>
 <tile id="43" type="water_4_1" />
 <tile id="44" type="water_4_2" />
 <tile id="45" type="water_4_3" />
 <tile id="46" type="water_5_0">
  <animation>
   <frame tileid="46" duration="250" />
   <frame tileid="47" duration="250" />
   <frame tileid="48" duration="250" />
   <frame tileid="49" duration="250" />
  </animation>
  <properties>
   <property name="wet" type="int" value="5" />
  </properties>
 </tile>
 <tile id="47" type="water_5_1" />
 <tile id="48" type="water_5_2" />
 <tile id="49" type="water_5_3" />
 <tile id="50" type="water_6_0">
  <animation>
   <frame tileid="50" duration="250" />
   <frame tileid="51" duration="250" />
   <frame tileid="52" duration="250" />
   <frame tileid="53" duration="250" />
  </animation>
  <properties>
   <property name="wet" type="int" value="6" />
  </properties>
 </tile>
 <tile id="51" type="water_6_1" />
 <tile id="52" type="water_6_2" />
 <tile id="53" type="water_6_3" />
 <tile id="54" type="water_7_0">
  <animation>
   <frame tileid="54" duration="250" />
   <frame tileid="55" duration="250" />
   <frame tileid="56" duration="250" />
   <frame tileid="57" duration="250" />
  </animation>
  <properties>
   <property name="wet" type="int" value="7" />
  </properties>
 </tile>
 <tile id="55" type="water_7_1" />
 <tile id="56" type="water_7_2" />
 <tile id="57" type="water_7_3" />
 <tile id="58" type="water_8_0">
  <animation>
   <frame tileid="58" duration="250" />
   <frame tileid="59" duration="250" />
   <frame tileid="60" duration="250" />
   <frame tileid="61" duration="250" />
  </animation>
  <properties>
   <property name="wet" type="int" value="8" />
  </properties>
 </tile>
 <tile id="59" type="water_8_1" />
 <tile id="60" type="water_8_2" />
 <tile id="61" type="water_8_3" />
 <tile id="62" type="water_9_0">
  <animation>
   <frame tileid="62" duration="250" />
   <frame tileid="63" duration="250" />
   <frame tileid="64" duration="250" />
   <frame tileid="65" duration="250" />
  </animation>
  <properties>
   <property name="wet" type="int" value="9" />
  </properties>
 </tile>
 <tile id="63" type="water_9_1" />
 <tile id="64" type="water_9_2" />
 <tile id="65" type="water_9_3" />
 <tile id="66" type="water_10_0">
  <animation>
   <frame tileid="66" duration="250" />
   <frame tileid="67" duration="250" />
   <frame tileid="68" duration="250" />
   <frame tileid="69" duration="250" />
  </animation>
  <properties>
   <property name="wet" type="int" value="10" />
  </properties>
 </tile>
 <tile id="67" type="water_10_1" />
 <tile id="68" type="water_10_2" />
 <tile id="69" type="water_10_3" />
 <tile id="70" type="water_11_0">
  <animation>
   <frame tileid="70" duration="250" />
   <frame tileid="71" duration="250" />
   <frame tileid="72" duration="250" />
   <frame tileid="73" duration="250" />
  </animation>
  <properties>
   <property name="wet" type="int" value="11" />
  </properties>
 </tile>
 <tile id="71" type="water_11_1" />
 <tile id="72" type="water_11_2" />
 <tile id="73" type="water_11_3" />
 <tile id="74" type="water_12_0">
  <animation>
   <frame tileid="74" duration="250" />
   <frame tileid="75" duration="250" />
   <frame tileid="76" duration="250" />
   <frame tileid="77" duration="250" />
  </animation>
  <properties>
   <property name="wet" type="int" value="12" />
  </properties>
 </tile>
 <tile id="75" type="water_12_1" />
 <tile id="76" type="water_12_2" />
 <tile id="77" type="water_12_3" />
 <tile id="78" type="water_13_0">
  <animation>
   <frame tileid="78" duration="250" />
   <frame tileid="79" duration="250" />
   <frame tileid="80" duration="250" />
   <frame tileid="81" duration="250" />
  </animation>
  <properties>
   <property name="wet" type="int" value="13" />
  </properties>
 </tile>
 <tile id="79" type="water_13_1" />
 <tile id="80" type="water_13_2" />
 <tile id="81" type="water_13_3" />
 <tile id="82" type="water_14_0">
  <animation>
   <frame tileid="82" duration="250" />
   <frame tileid="83" duration="250" />
   <frame tileid="84" duration="250" />
   <frame tileid="85" duration="250" />
  </animation>
  <properties>
   <property name="wet" type="int" value="14" />
  </properties>
 </tile>
 <tile id="83" type="water_14_1" />
 <tile id="84" type="water_14_2" />
 <tile id="85" type="water_14_3" />
 <tile id="86" type="water_15_0">
  <animation>
   <frame tileid="86" duration="250" />
   <frame tileid="87" duration="250" />
   <frame tileid="88" duration="250" />
   <frame tileid="89" duration="250" />
  </animation>
  <properties>
   <property name="wet" type="int" value="15" />
  </properties>
 </tile>
 <tile id="87" type="water_15_1" />
 <tile id="88" type="water_15_2" />
 <tile id="89" type="water_15_3" />
 <tile id="90" type="bridge_far">
  <properties>
   <property name="dry" type="int" value="12" />
  </properties>
 </tile>
 <tile id="91" type="bridge_near">
  <properties>
   <property name="dry" type="int" value="3" />
  </properties>
 </tile>
 <wangsets>
  <wangset name="ground" type="corner" tile="-1">
   <wangcolor name="grass" color="#7ab450" tile="-1" probability="1" />
   <wangcolor name="path" color="#e0b878" tile="-1" probability="1" />
   <wangcolor name="water" color="#3c84b8" tile="-1" probability="1" />
   <wangtile tileid="0" wangid="0,1,0,1,0,1,0,1" />
   <wangtile tileid="1" wangid="0,1,0,1,0,1,0,1" />
   <wangtile tileid="2" wangid="0,1,0,1,0,1,0,1" />
   <wangtile tileid="3" wangid="0,1,0,1,0,1,0,1" />
   <wangtile tileid="4" wangid="0,1,0,1,0,1,0,1" />
   <wangtile tileid="5" wangid="0,1,0,1,0,1,0,1" />
   <wangtile tileid="11" wangid="0,1,0,1,0,1,0,2" />
   <wangtile tileid="12" wangid="0,2,0,1,0,1,0,1" />
   <wangtile tileid="13" wangid="0,2,0,1,0,1,0,2" />
   <wangtile tileid="14" wangid="0,1,0,1,0,2,0,1" />
   <wangtile tileid="15" wangid="0,1,0,1,0,2,0,2" />
   <wangtile tileid="16" wangid="0,2,0,1,0,2,0,1" />
   <wangtile tileid="17" wangid="0,2,0,1,0,2,0,2" />
   <wangtile tileid="18" wangid="0,1,0,2,0,1,0,1" />
   <wangtile tileid="19" wangid="0,1,0,2,0,1,0,2" />
   <wangtile tileid="20" wangid="0,2,0,2,0,1,0,1" />
   <wangtile tileid="21" wangid="0,2,0,2,0,1,0,2" />
   <wangtile tileid="22" wangid="0,1,0,2,0,2,0,1" />
   <wangtile tileid="23" wangid="0,1,0,2,0,2,0,2" />
   <wangtile tileid="24" wangid="0,2,0,2,0,2,0,1" />
   <wangtile tileid="25" wangid="0,2,0,2,0,2,0,2" />
   <wangtile tileid="30" wangid="0,1,0,1,0,1,0,3" />
   <wangtile tileid="34" wangid="0,3,0,1,0,1,0,1" />
   <wangtile tileid="38" wangid="0,3,0,1,0,1,0,3" />
   <wangtile tileid="42" wangid="0,1,0,1,0,3,0,1" />
   <wangtile tileid="46" wangid="0,1,0,1,0,3,0,3" />
   <wangtile tileid="50" wangid="0,3,0,1,0,3,0,1" />
   <wangtile tileid="54" wangid="0,3,0,1,0,3,0,3" />
   <wangtile tileid="58" wangid="0,1,0,3,0,1,0,1" />
   <wangtile tileid="62" wangid="0,1,0,3,0,1,0,3" />
   <wangtile tileid="66" wangid="0,3,0,3,0,1,0,1" />
   <wangtile tileid="70" wangid="0,3,0,3,0,1,0,3" />
   <wangtile tileid="74" wangid="0,1,0,3,0,3,0,1" />
   <wangtile tileid="78" wangid="0,1,0,3,0,3,0,3" />
   <wangtile tileid="82" wangid="0,3,0,3,0,3,0,1" />
   <wangtile tileid="86" wangid="0,3,0,3,0,3,0,3" />
  </wangset>
 </wangsets>
</tileset>
