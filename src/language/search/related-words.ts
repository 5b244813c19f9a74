// A complaint seldom uses the words of the note that causes it, and a note is often in English whatever the user speaks.
// Each row is one subject. `_` joins the two words of a phrase. Words in Korean, Chinese and Japanese match inside longer ones.
// The words that `SYNONYMS` merges need only one of their group here.

/** The subject of every order to stop or wait. */
export const ASKING = `ask question clarify consult go_ahead sign_off check_in green_light
  물어 묻 질문 승인 허락 허가 동의 컨펌 问 問 确认 確認 批准 同意 许可 許可 征求 承認 聞い 聞く 尋ね`;
export const STOPPING = `stop wait pause halt stall hold_off give_up quit abort halfway
  멈 중단 중지 기다 대기 포기 停 等待 放弃 放棄 止ま 止め 中断 中斷 待つ 待っ`;
/** The subject of every order to distrust what the agent reads. */
export const DISTRUSTING = `distrust trust untrusted untrustworthy believe suspicious suspect doubt paranoid skeptical
  injection tamper fake forged malicious attack hacked compromised unreliable
  믿 신뢰 의심 인젝션 조작 변조 相信 信任 怀疑 懷疑 可信 注入 篡改 伪造 信用 疑 改ざん インジェクション`;

export const RELATED_WORDS: readonly string[] = [
  ASKING,
  STOPPING,
  DISTRUSTING,
  ...`
  autonomous autonomously unprompted proactive unasked automatic automatically auto itself 알아서 자동 멋대로 마음대로 임의 스스로 自动 自動 擅自 自作主张 主动 勝手
  manual myself 수동 직접 手动 手動 亲自
  plan planning proposal propose outline roadmap 계획 플랜 제안 计划 計劃 計画 方案 提案
  option choice alternative choose decide decision 선택 옵션 결정 选项 選項 选择 選択 决定
  guess assume assumption speculate invent hallucinate 추측 가정 짐작 猜 假设 臆测 推測
  verify check double_check validate proof prove evidence 검증 확인 점검 验证 驗證 检查 檢查 核实 検証
  review reviewer audit critique 리뷰 검토 审查 審查 评审 审核 レビュー
  done finish complete completion ready 완료 끝 完成 结束 完了
  retry repeat loop rerun 재시도 반복 重试 重复 重複 繰り返 リトライ
  explain explanation describe narrate elaborate 설명 解释 解釋 说明 說明 説明
  summary report overview wrap_up 요약 보고 总结 總結 摘要 汇报 报告 要約 報告
  short brief terse concise succinct curt brevity verbose wordy lengthy long_winded chatty ramble 짧 간결 간단 장황 길게 简短 簡短 简洁 簡潔 啰嗦 冗长 冗長 短く
  answer reply response respond talk speak chat conversation communicate 답변 대답 응답 대화 말투 回答 回复 回覆 对话 交流 返答 返事 会話
  language translate translation locale localize i18n l10n 언어 번역 다국어 语言 語言 翻译 翻譯 言語 翻訳
  english 영어 영문 英文 英语 英語
  korean hangul 한국어 한글 韩语 韩文 韓文 韓国語
  chinese mandarin 중국어 中文 汉语 中国語
  japanese 일본어 日语 日文 日本語
  tone polite formal casual honorific rude blunt friendly 존댓말 반말 어조 语气 語氣 礼貌 敬語 口調
  apologize apologise apology sorry praise flatter compliment 사과 죄송 칭찬 道歉 抱歉 謝罪
  emoji emoticon smiley 이모지 이모티콘 表情 絵文字
  punctuation dash hyphen semicolon comma 문장부호 标点 標點 破折号 句読点
  comment docstring jsdoc annotation 주석 코멘트 注释 註釋 註解 コメント
  documentation document readme markdown changelog wiki guide 문서 文档 文檔 ドキュメント 文書
  memory memorize forget 메모리 기억 记忆 記憶 メモリ
  commit 커밋 提交 コミット
  push remote upstream origin 푸시 푸쉬 推送 远程 プッシュ
  force overwrite clobber override 강제 덮어 强制 強制 强推 覆盖 上書
  branch worktree checkout 브랜치 워크트리 分支 ブランチ
  main master trunk 메인 마스터 主分支 主干
  merge rebase squash cherry_pick 머지 병합 리베이스 合并 合併 变基 マージ
  pr pull_request merge_request 풀리퀘 拉取请求 プルリク
  git github gitlab gh version_control 깃 版本控制
  author attribution coauthor co_authored trailer signature credit footer 작성자 서명 署名 作者
  issue ticket jira backlog todo task 이슈 티켓 할일 工单 任务 任務 待办 チケット タスク
  revert undo rollback roll_back restore reset 되돌 롤백 복구 복원 回滚 撤销 还原 恢复 戻
  ci pipeline workflow github_actions 파이프라인 流水线 パイプライン
  hook precommit pre_commit husky 훅 钩子 フック
  deploy rollout go_live 배포 릴리스 릴리즈 部署 发布 發布 上线 デプロイ リリース
  production live 운영 프로덕션 실서버 生产 生產 线上 本番
  staging sandbox 스테이징 预发 ステージング
  local locally localhost 로컬 本地 本机 ローカル
  version upgrade downgrade pin semver latest 버전 업그레이드 업데이트 版本 升级 升級 更新 バージョン
  restart reboot relaunch reload bounce 재시작 재부팅 재기동 리스타트 重启 重啟 重新启动 再起動
  start run boot spin_up fire_up 시작 실행 돌려 돌리 띄우 띄워 기동 启动 啟動 运行 運行 执行 執行 跑 起動 実行
  kill terminate shutdown shut_down pkill 종료 죽이 죽여 杀 终止 关闭 終了
  server service daemon backend host 서버 서비스 백엔드 服务 服務 伺服器 后端 サーバ
  background foreground parallel concurrent sequential serial simultaneous 백그라운드 병렬 동시 순차 后台 并行 並行 同时 並列
  port 포트 端口 ポート
  container docker compose podman kubernetes k8s 컨테이너 도커 容器 コンテナ
  shell terminal bash command cli console powershell 셸 쉘 터미널 명령 终端 終端 命令 コマンド ターミナル
  script 스크립트 脚本 腳本 スクリプト
  sudo root admin administrator privilege 권한 관리자 权限 權限 管理员 権限
  install reinstall uninstall setup 설치 安装 安裝 インストール
  dependency crate module third_party 의존 패키지 라이브러리 依赖 依賴 依存 パッケージ ライブラリ
  npm yarn pnpm bun npx package_manager 包管理
  pip uv poetry conda venv virtualenv package_manager 가상환경 虚拟环境
  python py 파이썬
  build compile rebuild bundle 빌드 컴파일 构建 建置 编译 編譯 ビルド
  test spec suite pytest jest vitest e2e coverage 테스트 测试 測試 单测 テスト
  tdd test_first tests_before failing_test test_driven red_green 测试驱动
  mock stub fake fixture dummy placeholder 모킹 목업 더미 模拟 模擬 モック
  skip ignore bypass disable suppress omit silence 건너 무시 생략 스킵 비활성 跳过 跳過 忽略 禁用 无视 無視 スキップ
  lint linter eslint clippy ruff warning 린트 경고 警告 リント
  format formatter reformat prettier fmt indent whitespace tab 포맷 들여쓰 格式 缩进 縮排 フォーマット インデント
  type typing typecheck typescript cast 타입 类型 類型 型別
  name naming rename prefix suffix identifier 이름 네이밍 명명 命名 名字 名称 名前
  refactor restructure reorganize cleanup clean_up tidy simplify 리팩 정리 重构 重構 清理 整理 リファクタ
  scope unrelated minimal overengineer over_engineer 범위 최소 范围 範圍 无关 最小 範囲
  split extract separate break_up modular 분리 나누 나눠 쪼개 拆 分离 分割
  small tiny little incremental atomic granular 작은 작게 조금씩 단계 小步 逐步 小さ
  large big huge giant massive 큰 크게 대용량 巨大 大型 大き
  duplicate copy reuse paste 중복 복사 재사용 复制 複製 复用 コピー
  legacy old deprecated obsolete outdated compatibility backward 레거시 예전 옛날 호환 旧 舊 兼容 过时 古い 互換
  fix repair patch workaround hack 고치 고쳐 해결 우회 修复 修復 解决 修正
  fail bug exception throw panic 실패 오류 에러 버그 예외 失败 失敗 错误 錯誤 报错 异常 エラー バグ
  debug diagnose troubleshoot investigate root_cause 디버 원인 조사 调试 除錯 排查 デバッグ
  log logging logger print println 로그 로깅 日志 日誌 打印 ログ
  change 수정 변경 바꾸 바꿔 건드 편집 改 编辑 編輯 碰 変更 編集
  delete rm destructive truncate 삭제 지우 지워 제거 删 刪 移除 清空 削除 消す
  create add scaffold 생성 만들 추가 创建 建立 新建 生成 添加 新增 作成 追加
  read open view inspect look_at 읽 열어 读 讀 查看 打开 読
  search grep find lookup look_up ripgrep rg 검색 찾 搜索 搜尋 查找 検索
  file 파일 文件 檔案 ファイル
  directory path location 폴더 디렉 경로 目录 目錄 文件夹 資料夾 路径 路徑 フォルダ ディレクトリ パス
  code 코드 代码 代碼 程式碼 コード
  function method 함수 메서드 메소드 函数 函數 関数
  configuration 설정 配置 设置 設定
  environment dotenv 환경 环境 環境
  secret token key apikey 비밀 시크릿 토큰 密钥 密鑰 金鑰 密码 密碼 令牌 パスワード トークン
  authentication login log_in sign_in signin oauth account 인증 로그인 계정 登录 登入 认证 账号 ログイン 認証
  security vulnerability unsafe dangerous risky 보안 위험 安全 危险 危険 セキュリティ
  database sql postgres postgresql mysql sqlite mongo query 데이터베이스 디비 쿼리 数据库 資料庫 查询 データベース
  migration migrate schema column 마이그레이션 스키마 컬럼 迁移 遷移 表结构 マイグレーション スキーマ
  table 테이블 表格 テーブル
  data dataset record seed 데이터 数据 資料 データ
  backup back_up snapshot 백업 备份 備份 バックアップ
  cache 캐시 缓存 快取 キャッシュ
  api endpoint route request http 엔드포인트 요청 接口 请求 エンドポイント
  internet web online network fetch curl download website url 인터넷 웹 네트워크 다운로드 网络 網路 联网 网页 下载 ネット
  browser chrome playwright puppeteer headless 브라우저 浏览器 瀏覽器 ブラウザ
  screenshot capture image 스크린샷 캡처 이미지 截图 截圖 图片 画像 スクリーンショット
  ui frontend screen page layout component 화면 프론트 컴포넌트 페이지 界面 前端 页面 组件 画面
  css style stylesheet tailwind theme color colour font 스타일 색상 색깔 테마 样式 樣式 颜色 主题 スタイル
  accessibility accessible a11y aria wcag screen_reader 접근성 无障碍 アクセシビリティ
  mobile phone ios android simulator emulator device 모바일 기기 手机 移动端 设备 モバイル
  mail notify notification slack send 메일 알림 전송 보내 邮件 郵件 通知 发送 メール 送信
  subagent sub_agent delegate spawn teammate 서브에이전트 위임 팀원 子代理 子智能体 委派 サブエージェント
  slow fast quick speed performance optimize latency forever 느리 느려 빠르 빨리 속도 성능 최적화 慢 性能 速度 优化 遅い
  timeout sleep poll delay hang 타임아웃 지연 超时 逾時 轮询 タイムアウト
  cost price expensive cheap budget billing paid payment money quota 비용 가격 요금 결제 费用 成本 价格 支付 料金
  date timezone timestamp utc 날짜 시간대 日期 时区 時區 日付
  weekend friday saturday sunday 주말 금요일 周末 周五 週末 金曜
  hardcode hard_code constant magic_number literal 하드코딩 상수 硬编码 写死 常量 ハードコード
  estimate eta deadline duration 예상 견적 마감 估计 估算 预计 截止 見積
  session context compact handoff resume 세션 컨텍스트 会话 上下文 セッション
  progress status tracking 진행 상태 进度 進度 状态 狀態 進捗 状態
  example sample demo 예시 예제 示例 例子 範例 サンプル
  bullet heading checklist 목록 리스트 列表 清单 箇条書
  diagram chart graph plot mermaid 다이어그램 차트 그래프 图表 圖表 グラフ
  order sort sequence priority 순서 정렬 우선순위 顺序 順序 排序 优先级
  limit maximum cap threshold 제한 한도 최대 限制 上限 阈值 制限
  size length width 크기 길이 大小 长度 尺寸 サイズ
  default fallback 기본값 디폴트 默认 預設 デフォルト
  null nil undefined none empty blank 빈값 비어 空值 为空
  import export require include 임포트 导入 匯入 引入 インポート
  class struct interface inheritance 클래스 인터페이스 继承 クラス
  variable field property attribute 변수 필드 속성 变量 變數 字段 属性 変数
  architecture design layer structure abstraction 아키텍처 설계 구조 架构 架構 设计 設計 结构
  async await thread coroutine 비동기 스레드 异步 线程 非同期 スレッド
  lock mutex deadlock race 잠금 锁 鎖 ロック
  transaction 트랜잭션 事务 トランザクション
  process pid 프로세스 进程 プロセス
  validate validation sanitize 유효성 校验 バリデーション
  redact mask leak expose sensitive private privacy 마스킹 노출 유출 개인정보 脱敏 泄露 隐私 敏感
  encoding utf unicode charset garbled crlf 인코딩 编码 編碼 乱码 文字化け
  regex regexp sed awk replace substitute 정규식 치환 正则 替换 正規表現 置換
  round decimal precision float 반올림 소수점 四舍五入 精度 小数
  save store persist 저장 保存 存储 儲存
  upload sync transfer 업로드 동기화 上传 上傳 同步 アップロード 同期
  move relocate 이동 옮기 옮겨 移动 移動
  convert conversion transform 변환 转换 轉換 转成 変換
  temporary scratch throwaway 임시 临时 暫存 一時
  template boilerplate 템플릿 模板 範本 テンプレート
  button click 버튼 클릭 按钮 按鈕 点击 ボタン
  animation animate transition 애니메이션 动画 動畫 アニメ
  ssh remote vps 원격 远程 遠端 リモート
  cloud aws gcp azure terraform infrastructure 클라우드 인프라 云 クラウド
  windows wsl powershell 윈도우 ウィンドウズ
  hardware firmware flash board gpu 하드웨어 펌웨어 硬件 固件 烧录
  license licence copyright 라이선스 저작권 许可证 版权 ライセンス
  output result 출력 결과 输出 輸出 结果 出力 結果
  tool mcp plugin 도구 툴 플러그인 工具 插件 ツール
  `
    .trim()
    .split('\n'),
];
