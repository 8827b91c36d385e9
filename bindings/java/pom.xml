<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>ferral</groupId>
  <artifactId>ferral</artifactId>
  <version>0.1.0</version>
  <name>Ferral</name>
  <description>The Ferral OpenAL library for LWJGL, with bindings for its own extensions</description>
  <licenses>
    <license><name>MIT</name></license>
    <license><name>Apache-2.0</name></license>
  </licenses>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- LWJGL 2 games still run on Java 8. -->
    <maven.compiler.release>8</maven.compiler.release>
    <ferral.target>${project.basedir}/../../target</ferral.target>
    <!-- The folder in which cargo has built the library for this system. -->
    <ferral.build>${ferral.target}/release</ferral.build>
    <!-- Libraries for other systems, each in a folder named as os.arch is there. -->
    <ferral.others>${ferral.target}/java-natives</ferral.others>
    <lwjgl.version>3.3.6</lwjgl.version>
    <lwjgl.newest>3.4.3</lwjgl.newest>
    <lwjgl.natives>natives-linux</lwjgl.natives>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.lwjgl</groupId>
      <artifactId>lwjgl-openal</artifactId>
      <version>${lwjgl.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <directory>${ferral.target}/java</directory>
    <resources>
      <resource>
        <directory>${ferral.build}</directory>
        <targetPath>ferral/natives/${os.arch}</targetPath>
        <includes>
          <include>libopenal.so</include>
          <include>libopenal.dylib</include>
          <include>openal.dll</include>
        </includes>
      </resource>
      <resource>
        <directory>${ferral.others}</directory>
        <targetPath>ferral/natives</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
        <!-- The library of another profile may be older than the last copy. -->
        <configuration><overwrite>true</overwrite></configuration>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
        <configuration>
          <compilerArgs><arg>-Xlint:all,-options,-classfile</arg><arg>-Werror</arg></compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.2</version>
        <!-- The tests need the finished jar, and a process for each LWJGL: ./test runs them. -->
        <configuration><skip>true</skip></configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <archive><manifestEntries><Automatic-Module-Name>ferral</Automatic-Module-Name></manifestEntries></archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <!-- What `dependency:copy` fetches for the tests: each LWJGL as a game has it, with its own OpenAL. -->
        <configuration>
          <artifactItems>
            <artifactItem>
              <groupId>org.lwjgl</groupId><artifactId>lwjgl</artifactId><version>${lwjgl.version}</version>
              <outputDirectory>${project.build.directory}/lwjgl-${lwjgl.version}</outputDirectory>
            </artifactItem>
            <artifactItem>
              <groupId>org.lwjgl</groupId><artifactId>lwjgl</artifactId><version>${lwjgl.version}</version>
              <classifier>${lwjgl.natives}</classifier>
              <outputDirectory>${project.build.directory}/lwjgl-${lwjgl.version}</outputDirectory>
            </artifactItem>
            <artifactItem>
              <groupId>org.lwjgl</groupId><artifactId>lwjgl-openal</artifactId><version>${lwjgl.version}</version>
              <outputDirectory>${project.build.directory}/lwjgl-${lwjgl.version}</outputDirectory>
            </artifactItem>
            <artifactItem>
              <groupId>org.lwjgl</groupId><artifactId>lwjgl-openal</artifactId><version>${lwjgl.version}</version>
              <classifier>${lwjgl.natives}</classifier>
              <outputDirectory>${project.build.directory}/lwjgl-${lwjgl.version}</outputDirectory>
            </artifactItem>
            <artifactItem>
              <groupId>org.lwjgl</groupId><artifactId>lwjgl</artifactId><version>${lwjgl.newest}</version>
              <outputDirectory>${project.build.directory}/lwjgl-${lwjgl.newest}</outputDirectory>
            </artifactItem>
            <artifactItem>
              <groupId>org.lwjgl</groupId><artifactId>lwjgl</artifactId><version>${lwjgl.newest}</version>
              <classifier>${lwjgl.natives}</classifier>
              <outputDirectory>${project.build.directory}/lwjgl-${lwjgl.newest}</outputDirectory>
            </artifactItem>
            <artifactItem>
              <groupId>org.lwjgl</groupId><artifactId>lwjgl-openal</artifactId><version>${lwjgl.newest}</version>
              <outputDirectory>${project.build.directory}/lwjgl-${lwjgl.newest}</outputDirectory>
            </artifactItem>
            <artifactItem>
              <groupId>org.lwjgl</groupId><artifactId>lwjgl-openal</artifactId><version>${lwjgl.newest}</version>
              <classifier>${lwjgl.natives}</classifier>
              <outputDirectory>${project.build.directory}/lwjgl-${lwjgl.newest}</outputDirectory>
            </artifactItem>
          </artifactItems>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>arm64</id>
      <activation><os><arch>aarch64</arch></os></activation>
      <properties><lwjgl.natives>natives-linux-arm64</lwjgl.natives></properties>
    </profile>
  </profiles>
</project>
