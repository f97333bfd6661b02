export { sqlStatements } from "./classify.js";
export { mongoStatements } from "./mongo.js";
export { looksLikeSql } from "./recognize.js";
export { redisStatement, redisStatements } from "./redis.js";
export type { Statement } from "./statement.js";
