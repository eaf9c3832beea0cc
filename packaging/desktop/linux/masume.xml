<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-masume">
    <comment>Masume map</comment>
    <comment xml:lang="ja">Masume のマップ</comment>
    <sub-class-of type="application/json"/>
    <icon name="masume"/>
    <glob pattern="*.masume"/>
  </mime-type>
</mime-info>
